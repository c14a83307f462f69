<?php

declare(strict_types=1);

namespace ReputePro;

use wpdb;

/** Deletes the add-on's data if the owner asked for that. Repute may be gone by now, so it uses none of it. */
final class Uninstaller
{
    private const TABLES = ['audit_log', 'group_entries'];
    private const SETTINGS = '/^(audit|group|tor|computation|fleet)_/';
    private const OPTIONS = [
        'group_list', 'tor_exits', 'fleet_site', 'job_purge_audit_log', 'job_sync_group', 'job_refresh_tor_exits',
    ];

    public static function run(): void
    {
        // The settings are missing only if Repute was deleted with all its data.
        $settings = get_site_option('repute_settings');
        if (is_array($settings)) {
            if (($settings['delete_data_on_uninstall'] ?? false) !== true) {
                return;
            }
            $isOthers = static fn (int|string $key): bool => preg_match(self::SETTINGS, (string) $key) !== 1;
            $others = array_filter($settings, $isOthers, ARRAY_FILTER_USE_KEY);
            is_multisite() ? update_site_option('repute_settings', $others) : update_option('repute_settings', $others);
        }
        /** @var wpdb $wpdb */
        $wpdb = $GLOBALS['wpdb'];
        foreach (self::TABLES as $table) {
            $wpdb->query("DROP TABLE IF EXISTS {$wpdb->base_prefix}repute_$table");
        }
        foreach (self::OPTIONS as $option) {
            delete_site_option("repute_$option");
        }
    }
}
