<?php

declare(strict_types=1);

namespace ReputePro;

use Repute\Settings\Setting;
use Repute\Settings\Type;

/** The add-on's tab of the settings. Every key starts with the name of its feature. */
final class Section
{
    public const ID = 'pro';

    /** @return list<Setting> */
    public static function settings(): array
    {
        return [...self::audit(), ...self::lists(), ...self::computation(), ...self::fleet()];
    }

    /** @return list<Setting> */
    private static function audit(): array
    {
        return [
            new Setting(
                'audit_enabled',
                self::ID,
                Type::Boolean,
                true,
                __('Audit log', 'repute-pro'),
                __('Records who changed what, and from which address.', 'repute-pro'),
                remote: false,
            ),
            new Setting(
                'audit_days',
                self::ID,
                Type::Integer,
                90,
                __('Days to keep it', 'repute-pro'),
                max: 3650,
                remote: false,
            ),
        ];
    }

    /** @return list<Setting> */
    private static function lists(): array
    {
        return [
            new Setting(
                'group_enabled',
                self::ID,
                Type::Boolean,
                true,
                __('Group blocks', 'repute-pro'),
                __('Blocks the addresses that any key of your account reports. Needs community mode.', 'repute-pro'),
            ),
            new Setting(
                'tor_enabled',
                self::ID,
                Type::Boolean,
                false,
                __('Tor blocking', 'repute-pro'),
                __('Refuses a login from a Tor exit, and blocks that exit. Needs community mode.', 'repute-pro'),
            ),
        ];
    }

    /** @return list<Setting> */
    private static function computation(): array
    {
        return [
            new Setting(
                'computation_enabled',
                self::ID,
                Type::Boolean,
                false,
                __('Computation check', 'repute-pro'),
                __('Browsers solve a puzzle for each form. After switching it on, empty page caches.', 'repute-pro'),
            ),
            new Setting(
                'computation_bits',
                self::ID,
                Type::Integer,
                14,
                __('Bits of the puzzle', 'repute-pro'),
                __('Each one doubles the work. A network gets one more whenever its requests double.', 'repute-pro'),
                max: Computation\Task::MAX_BITS,
            ),
            new Setting(
                'computation_max_bits',
                self::ID,
                Type::Integer,
                Computation\Task::MAX_BITS,
                __('Bits at most', 'repute-pro'),
                max: Computation\Task::MAX_BITS,
            ),
        ];
    }

    /** @return list<Setting> */
    private static function fleet(): array
    {
        $check = static fn (string $key): ?string => $key === '' || Fleet\Signature::isKey($key)
            ? null
            : __('Must be a public key as "repute fleet keygen" prints it: 44 characters.', 'repute-pro');
        $key = static fn (string $name, string $label, string $help): Setting
            => new Setting($name, self::ID, Type::Text, '', $label, $help, check: $check, remote: false);
        return [
            new Setting(
                'fleet_enabled',
                self::ID,
                Type::Boolean,
                false,
                __('Fleet management', 'repute-pro'),
                __('Lets the holder of a fleet key read and change these settings from afar.', 'repute-pro'),
                remote: false,
            ),
            $key(
                'fleet_key',
                __('Fleet key', 'repute-pro'),
                __('The public key that "repute fleet keygen" prints.', 'repute-pro'),
            ),
            $key(
                'fleet_second_key',
                __('Second fleet key', 'repute-pro'),
                __('Accepted as well, while you move from one key to another.', 'repute-pro'),
            ),
        ];
    }
}
