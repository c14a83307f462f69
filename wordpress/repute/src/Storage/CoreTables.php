<?php

declare(strict_types=1);

namespace Repute\Storage;

/** The plugin's own schema. A change after a release is a new step, never an edit of an old one. */
final class CoreTables
{
    private const ID = 'id BIGINT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY';

    /** See Range for the meaning of a bucket. */
    private const RANGE = '
        address VARCHAR(43) NOT NULL,
        bucket VARBINARY(34) NOT NULL,
        range_start VARBINARY(34) NOT NULL,
        range_end VARBINARY(34) NOT NULL,
        UNIQUE KEY address (address),
        KEY bucket (bucket)';

    private const VERSION_25 = [
        'logs' => self::ID . ',
            reference CHAR(16) NOT NULL,
            site_id BIGINT UNSIGNED NOT NULL,
            created_at DATETIME NOT NULL,
            event_type VARCHAR(64) NOT NULL,
            severity VARCHAR(16) NOT NULL,
            address VARCHAR(43) NOT NULL,
            user_id BIGINT UNSIGNED NOT NULL,
            details TEXT NOT NULL,
            occurrences INT UNSIGNED NOT NULL DEFAULT 1,
            anonymised TINYINT UNSIGNED NOT NULL DEFAULT 0,
            UNIQUE KEY reference (reference),
            KEY created_at (created_at),
            KEY site (site_id, created_at),
            KEY event_type (event_type),
            KEY address (address),
            KEY user_id (user_id),
            KEY anonymised (anonymised, created_at)',
        'whitelist' => self::ID . ',' . self::RANGE . ',
            note VARCHAR(255) NOT NULL,
            created_at DATETIME NOT NULL,
            expires_at DATETIME NULL',
        'blocked' => self::ID . ',' . self::RANGE . ',
            kind VARCHAR(16) NOT NULL,
            reason VARCHAR(255) NOT NULL,
            created_at DATETIME NOT NULL,
            blocked_until DATETIME NULL,
            KEY blocked_until (blocked_until)',
        'attempts' => '
            subject VARBINARY(100) NOT NULL,
            attempt_type VARBINARY(100) NOT NULL,
            hits INT UNSIGNED NOT NULL,
            expires_at DATETIME NOT NULL,
            PRIMARY KEY (subject, attempt_type),
            KEY expires_at (expires_at)',
        'api_queue' => self::ID . ',
            site_id BIGINT UNSIGNED NOT NULL,
            address VARCHAR(43) NOT NULL,
            subscriber VARCHAR(43) NOT NULL,
            report_type VARCHAR(16) NOT NULL,
            category_ids VARCHAR(255) NOT NULL,
            comment VARCHAR(255) NOT NULL,
            status VARCHAR(16) NOT NULL,
            tries TINYINT UNSIGNED NOT NULL DEFAULT 0,
            last_error VARCHAR(255) NOT NULL,
            created_at DATETIME NOT NULL,
            due_at DATETIME NOT NULL,
            KEY due (status, due_at),
            KEY subscriber (subscriber)',
        'stats' => '
            site_id BIGINT UNSIGNED NOT NULL,
            day DATE NOT NULL,
            failed_logins INT UNSIGNED NOT NULL DEFAULT 0,
            spam INT UNSIGNED NOT NULL DEFAULT 0,
            xmlrpc_abuse INT UNSIGNED NOT NULL DEFAULT 0,
            reputation_blocks INT UNSIGNED NOT NULL DEFAULT 0,
            firewall_hits INT UNSIGNED NOT NULL DEFAULT 0,
            blocks INT UNSIGNED NOT NULL DEFAULT 0,
            reports_sent INT UNSIGNED NOT NULL DEFAULT 0,
            PRIMARY KEY (site_id, day)',
        'trusted_devices' => self::ID . ',
            user_id BIGINT UNSIGNED NOT NULL,
            token_hash CHAR(64) NOT NULL,
            label VARCHAR(255) NOT NULL,
            address VARCHAR(43) NOT NULL,
            created_at DATETIME NOT NULL,
            last_used_at DATETIME NOT NULL,
            expires_at DATETIME NOT NULL,
            UNIQUE KEY token_hash (token_hash),
            KEY user_id (user_id)',
        'waf_exceptions' => self::ID . ',
            rule_id VARCHAR(64) NOT NULL,
            rule_group VARCHAR(32) NOT NULL,
            path_prefix VARCHAR(255) NOT NULL,
            note VARCHAR(255) NOT NULL,
            created_at DATETIME NOT NULL',
    ];

    public static function set(): TableSet
    {
        return new TableSet('repute', array_keys(self::VERSION_25), [
            25 => static function (Database $database): void {
                foreach (self::VERSION_25 as $name => $definition) {
                    $database->createTable($name, $definition);
                }
            },
        ]);
    }
}
