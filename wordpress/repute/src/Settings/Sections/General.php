<?php

declare(strict_types=1);

namespace Repute\Settings\Sections;

use Repute\Settings\Level;
use Repute\Settings\Setting;
use Repute\Settings\Type;

final class General
{
    /** @return list<Setting> */
    public static function settings(): array
    {
        return [
            new Setting(
                'protection_level',
                'general',
                Type::Choice,
                Level::Medium->value,
                __('Protection level', 'repute'),
                __('Sets the failed logins allowed, the block length and the confidence that blocks.', 'repute'),
                choices: [
                    Level::Low->value => __('Low', 'repute'),
                    Level::Medium->value => __('Medium', 'repute'),
                    Level::High->value => __('High', 'repute'),
                    Level::Paranoid->value => __('Paranoid', 'repute'),
                    Level::CUSTOM => __('Custom', 'repute'),
                ],
            ),
            new Setting(
                'report_only',
                'general',
                Type::Boolean,
                false,
                __('Report only', 'repute'),
                __('Detect and log, but refuse nobody.', 'repute'),
            ),
            new Setting(
                'trusted_proxies',
                'general',
                Type::Ranges,
                [],
                __('Trusted proxies', 'repute'),
                __('The addresses of your CDN or load balancer. Only they may name the visitor.', 'repute'),
            ),
            new Setting(
                'proxy_header',
                'general',
                Type::Text,
                'X-Forwarded-For',
                __('Proxy header', 'repute'),
                __('The header in which they do so, such as X-Forwarded-For or CF-Connecting-IP.', 'repute'),
                check: static fn (string $name): ?string => preg_match('/^[\w-]{1,64}$/D', $name) === 1
                    ? null
                    : __('Must be the name of an HTTP header.', 'repute'),
            ),
            new Setting(
                'own_addresses',
                'general',
                Type::Ranges,
                [],
                __('Own addresses', 'repute'),
                __('Further addresses of this site\'s servers. They are never blocked automatically.', 'repute'),
            ),
            new Setting(
                'notify_enabled',
                'general',
                Type::Boolean,
                false,
                __('Send alerts by e-mail', 'repute'),
                __('When a sensor detects an attack.', 'repute'),
            ),
            new Setting(
                'notify_recipients',
                'general',
                Type::Lines,
                [],
                __('Alert recipients', 'repute'),
                __('If empty, alerts go to the administration address.', 'repute'),
                check: static fn (string $email): ?string => is_email($email) !== false
                    ? null
                    /* translators: %s: the value given */
                    : sprintf(__('"%s" is not an e-mail address.', 'repute'), $email),
            ),
            new Setting('notify_cooldown', 'general', Type::Integer, 60, __('Minutes between alerts', 'repute')),
            new Setting(
                'mail_provider',
                'general',
                Type::Choice,
                'wordpress',
                __('Send alerts and codes through', 'repute'),
                __('The relay needs a plan that includes it. What it does not take goes through WordPress.', 'repute'),
                choices: ['wordpress' => __('WordPress', 'repute'), 'relay' => __('The server\'s relay', 'repute')],
                remote: false,
            ),
        ];
    }
}
