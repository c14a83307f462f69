<?php

declare(strict_types=1);

namespace Repute\Settings\Sections;

use Repute\Settings\Setting;
use Repute\Settings\Type;

final class Firewall
{
    /** @return list<Setting> */
    public static function settings(): array
    {
        return [
            new Setting(
                'firewall_enabled',
                'firewall',
                Type::Boolean,
                true,
                __('Firewall', 'repute'),
                __('Refuses requests that carry an attack. What editors send is not inspected.', 'repute'),
            ),
            new Setting(
                'guard_enabled',
                'firewall',
                Type::Boolean,
                false,
                __('Guard before WordPress', 'repute'),
                __('Applies blocks and the firewall before any plugin runs. Needs a line of set-up.', 'repute'),
            ),
        ];
    }
}
