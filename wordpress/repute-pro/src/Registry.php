<?php

declare(strict_types=1);

namespace ReputePro;

use Repute\Api;
use Repute\Hook;
use Repute\Jobs\Job;
use Repute\Settings\Setting;
use Repute\Storage\Database;
use Repute\Storage\TableSet;

/** Tells Repute what the add-on brings. Repute then validates, migrates, schedules and shows it. */
final class Registry
{
    private const VERSION_1 = [
        'audit_log' => '
            id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
            site_id BIGINT UNSIGNED NOT NULL,
            created_at DATETIME NOT NULL,
            event_type VARCHAR(64) NOT NULL,
            actor_id BIGINT UNSIGNED NOT NULL,
            actor VARCHAR(100) NOT NULL,
            address VARCHAR(43) NOT NULL,
            object_type VARCHAR(16) NOT NULL,
            object_id BIGINT UNSIGNED NOT NULL,
            object VARCHAR(255) NOT NULL,
            old_value MEDIUMTEXT NOT NULL,
            new_value MEDIUMTEXT NOT NULL,
            KEY created_at (created_at),
            KEY event_type (event_type),
            KEY actor_id (actor_id),
            KEY object (object_type, object_id)',
        'group_entries' => '
            id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
            address VARCHAR(43) NOT NULL,
            reporter VARCHAR(255) NOT NULL,
            categories VARCHAR(255) NOT NULL,
            starts_at DATETIME NOT NULL,
            ends_at DATETIME NOT NULL,
            UNIQUE KEY address (address)',
    ];

    public function __construct(private readonly Api $api)
    {
    }

    /**
     * @param list<TableSet> $sets
     * @return list<TableSet>
     */
    #[Hook('repute_tables')]
    public static function tables(array $sets): array
    {
        return [...$sets, new TableSet('pro', array_keys(self::VERSION_1), [
            1 => static function (Database $database): void {
                foreach (self::VERSION_1 as $name => $definition) {
                    $database->createTable($name, $definition);
                }
            },
        ])];
    }

    /**
     * @param array<string, string> $sections
     * @return array<string, string>
     */
    #[Hook('repute_settings_sections')]
    public static function sections(array $sections): array
    {
        return [...$sections, Section::ID => __('Pro', 'repute-pro')];
    }

    /**
     * @param list<Setting> $settings
     * @return list<Setting>
     */
    #[Hook('repute_settings')]
    public static function settings(array $settings): array
    {
        return [...$settings, ...Section::settings()];
    }

    /**
     * @param array<string, string> $features
     * @return array<string, string>
     */
    #[Hook('repute_features')]
    public static function features(array $features): array
    {
        $switches = array_filter(Section::settings(), static fn (Setting $setting): bool => is_bool($setting->default));
        return [...$features, ...array_column($switches, 'label', 'key')];
    }

    /**
     * @param array<string, string> $labels
     * @return array<string, string>
     */
    #[Hook('repute_event_labels')]
    public static function eventLabels(array $labels): array
    {
        return [...$labels, 'fleet_refused' => __('Fleet request refused', 'repute-pro')];
    }

    /**
     * @param array<string, string> $screens
     * @return array<string, string> With ours behind the dashboard and the log.
     */
    #[Hook('repute_admin_screens')]
    public static function screens(array $screens): array
    {
        $ours = ['repute-audit' => Audit\AuditScreen::class, 'repute-group' => Group\GroupScreen::class];
        return [...array_slice($screens, 0, 2), ...$ours, ...$screens];
    }

    /**
     * @param list<Job> $jobs
     * @return list<Job>
     */
    #[Hook('repute_scheduled_tasks')]
    public function jobs(array $jobs): array
    {
        $purge = fn () => $this->api->get(Audit\Trail::class)->purge();
        return [...$jobs, new Job('purge_audit_log', __('Delete old audit entries', 'repute-pro'), 86_400, $purge)];
    }
}
