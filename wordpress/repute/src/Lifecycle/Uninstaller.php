<?php

declare(strict_types=1);

namespace Repute\Lifecycle;

use Repute\Settings\Settings;
use Repute\Storage\Database;
use Repute\Storage\Migrator;
use wpdb;

/** Data goes only if the owner asked for that. It is found by its prefix, so an add-on's goes too. */
final class Uninstaller
{
    private const NAMES = '^(_|_site_transient_(timeout_)?|_transient_(timeout_)?)?repute_';

    public function __construct(
        private readonly Settings $settings,
        private readonly Migrator $migrator,
        private readonly Database $database,
    ) {
    }

    public function run(): void
    {
        $deleteData = $this->settings->bool('delete_data_on_uninstall');
        do_action('repute_uninstall', $deleteData);
        if ($deleteData) {
            array_map($this->migrator->drop(...), $this->migrator->sets());
            $this->deleteValues();
        }
    }

    private function deleteValues(): void
    {
        /** @var wpdb $wpdb */
        $wpdb = $GLOBALS['wpdb'];
        $columns = ["{$wpdb->base_prefix}usermeta" => 'meta_key', "{$wpdb->base_prefix}options" => 'option_name'];
        if (is_multisite()) {
            $columns["{$wpdb->base_prefix}sitemeta"] = 'meta_key';
            /** @var list<int> $sites */
            $sites = get_sites(['fields' => 'ids', 'number' => 0]);
            foreach ($sites as $site) {
                $columns["{$wpdb->get_blog_prefix($site)}options"] = 'option_name';
            }
        }
        foreach ($columns as $table => $column) {
            $this->database->execute("DELETE FROM $table WHERE $column REGEXP ?", [self::NAMES]);
        }
        wp_cache_flush();
    }
}
