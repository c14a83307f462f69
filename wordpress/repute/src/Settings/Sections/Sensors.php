<?php

declare(strict_types=1);

namespace Repute\Settings\Sections;

use Repute\Sensors\Event;
use Repute\Settings\Setting;
use Repute\Settings\Type;

final class Sensors
{
    /** The threshold and the window in minutes, by event type. */
    private const COUNTERS = [
        'failed_login' => [5, 15],
        'password_spray' => [5, 10],
        'app_password_abuse' => [5, 15],
        '2fa_brute_force' => [15, 1440],
        'xmlrpc_abuse' => [10, 60],
        'rest_abuse' => [240, 5],
        'user_enumeration' => [5, 5],
        'scan_404' => [12, 2],
        'decoy_hit' => [1, 60],
        'waf_hit' => [3, 10],
        'comment_spam' => [5, 60],
        'form_spam' => [1, 60],
        'registration_abuse' => [3, 60],
        'hidden_login_probe' => [5, 10],
        'fake_bot' => [1, 60],
    ];

    /** @return list<Setting> */
    public static function settings(): array
    {
        return [...array_merge(...array_map(self::counter(...), Event::cases())), ...self::refinements()];
    }

    /** @return list<Setting> */
    private static function counter(Event $event): array
    {
        [$threshold, $window] = self::COUNTERS[$event->value];
        /* translators: %s: name of a sensor */
        $thresholdLabel = sprintf(__('%s: threshold', 'repute'), $event->label());
        /* translators: %s: name of a sensor */
        $windowLabel = sprintf(__('%s: window in minutes', 'repute'), $event->label());
        return [
            new Setting("{$event->value}_enabled", 'sensors', Type::Boolean, true, $event->label()),
            new Setting("{$event->value}_threshold", 'sensors', Type::Integer, $threshold, $thresholdLabel),
            new Setting("{$event->value}_window", 'sensors', Type::Integer, $window, $windowLabel, max: 10_080),
        ];
    }

    /** @return list<Setting> */
    private static function refinements(): array
    {
        return [
            new Setting(
                'rest_sensitive_threshold',
                'sensors',
                Type::Integer,
                20,
                __('Threshold for sensitive REST routes', 'repute'),
                __('Anonymous requests for users and comments.', 'repute'),
            ),
            new Setting(
                'hide_users',
                'sensors',
                Type::Boolean,
                true,
                __('Hide user names', 'repute'),
                __('From the REST API, oEmbed, the sitemap and ?author=1. Author archives stay public.', 'repute'),
            ),
            new Setting(
                'fake_bot_block',
                'sensors',
                Type::Boolean,
                false,
                __('Block fake crawlers', 'repute'),
                __('Otherwise a disproved claim to be a search engine is only logged.', 'repute'),
            ),
        ];
    }
}
