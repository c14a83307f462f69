<?php

declare(strict_types=1);

namespace Repute\Settings\Sections;

use Repute\Settings\Setting;
use Repute\Settings\Type;

final class Privacy
{
    /** @return list<Setting> */
    public static function settings(): array
    {
        return [
            new Setting('log_days', 'privacy', Type::Integer, 30, __('Days to keep the log', 'repute'), max: 3650),
            new Setting(
                'anonymise_days',
                'privacy',
                Type::Integer,
                7,
                __('Days before the log is anonymised', 'repute'),
                __('Addresses are then cut to their network, and names and headers removed.', 'repute'),
                max: 3650,
            ),
            new Setting('log_user_agents', 'privacy', Type::Boolean, false, __('Log user agents', 'repute')),
            new Setting('log_referrers', 'privacy', Type::Boolean, false, __('Log referrers', 'repute')),
            new Setting(
                'delete_data_on_uninstall',
                'privacy',
                Type::Boolean,
                false,
                __('Delete all data with the plugin', 'repute'),
                __('Settings, lists, the log and every user\'s second factor.', 'repute'),
                remote: false,
            ),
        ];
    }
}
