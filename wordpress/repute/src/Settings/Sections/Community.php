<?php

declare(strict_types=1);

namespace Repute\Settings\Sections;

use Repute\Settings\Setting;
use Repute\Settings\Type;

final class Community
{
    public const CONFIDENCE_FLOOR = 25;

    /** @return list<Setting> */
    public static function settings(): array
    {
        return [...self::connection(), ...self::checks(), ...self::reports()];
    }

    /** @return list<Setting> */
    private static function connection(): array
    {
        return [
            new Setting(
                'mode',
                'community',
                Type::Choice,
                'local',
                __('Mode', 'repute'),
                __('Local mode contacts nobody. Community mode asks your server about visitors.', 'repute'),
                choices: ['local' => __('Local', 'repute'), 'community' => __('Community', 'repute')],
                remote: false,
            ),
            new Setting(
                'service_url',
                'community',
                Type::Url,
                '',
                __('Server address', 'repute'),
                __('Your Repute server, such as https://repute.example.org.', 'repute'),
                remote: false,
            ),
            new Setting(
                'api_key',
                'community',
                Type::Secret,
                '',
                __('Key', 'repute'),
                __('A key of your account on that server.', 'repute'),
                check: static fn (string $key): ?string => preg_match('/^[!-~]{0,200}$/D', $key) === 1
                    ? null
                    : __('A key has no spaces or special letters. Copy it again.', 'repute'),
                remote: false,
            ),
        ];
    }

    /** @return list<Setting> */
    private static function checks(): array
    {
        return [
            new Setting(
                'reputation_enabled',
                'community',
                Type::Boolean,
                true,
                __('Check reputation', 'repute'),
                __('At login and on forms, never on page views. If the server is down, visitors get in.', 'repute'),
            ),
            new Setting(
                'confidence_threshold',
                'community',
                Type::Integer,
                75,
                __('Confidence that blocks', 'repute'),
                __('Addresses that score this or more are refused.', 'repute'),
                min: self::CONFIDENCE_FLOOR,
                max: 100,
            ),
            new Setting('check_timeout', 'community', Type::Integer, 2, __('Seconds to wait', 'repute'), max: 10),
            new Setting('cache_hit_hours', 'community', Type::Integer, 24, __('Hours to keep a high score', 'repute')),
            new Setting('cache_clean_hours', 'community', Type::Integer, 2, __('Hours to keep a low score', 'repute')),
        ];
    }

    /** @return list<Setting> */
    private static function reports(): array
    {
        return [
            new Setting(
                'auto_report',
                'community',
                Type::Boolean,
                true,
                __('Report attackers', 'repute'),
                __('A report holds the address, the kind of attack and a count.', 'repute'),
            ),
            new Setting(
                'report_cooldown_hours',
                'community',
                Type::Integer,
                24,
                __('Hours between reports on one address', 'repute'),
                max: 168,
            ),
        ];
    }
}
