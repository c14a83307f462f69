<?php

declare(strict_types=1);

namespace Repute\Settings\Sections;

use Repute\Settings\Setting;
use Repute\Settings\Type;

final class Blocking
{
    /** @return list<Setting> */
    public static function settings(): array
    {
        return [
            new Setting(
                'auto_block',
                'blocking',
                Type::Boolean,
                true,
                __('Block automatically', 'repute'),
                __('When a sensor detects an attack.', 'repute'),
            ),
            new Setting(
                'ladder_enabled',
                'blocking',
                Type::Boolean,
                true,
                __('Lengthen repeated blocks', 'repute'),
                __('A first block is short, so that a mistake costs little.', 'repute'),
            ),
            new Setting(
                'ladder_steps',
                'blocking',
                Type::Text,
                '5, 15, 30, 1440, 2880, 10080',
                __('Block lengths', 'repute'),
                __('In minutes, with commas. The last one repeats.', 'repute'),
                check: static fn (string $steps): ?string =>
                    preg_match('/^[1-9]\d{0,6}( *, *[1-9]\d{0,6}){0,19}$/D', $steps) === 1
                        ? null
                        : __('Must be up to 20 numbers of minutes, with commas between them.', 'repute'),
            ),
            new Setting(
                'ladder_reset_days',
                'blocking',
                Type::Integer,
                30,
                __('Clean days before starting over', 'repute'),
                max: 3650,
            ),
            new Setting(
                'block_hours',
                'blocking',
                Type::Integer,
                24,
                __('Hours of a fixed block', 'repute'),
                __('Used while repeated blocks are not lengthened.', 'repute'),
            ),
        ];
    }
}
