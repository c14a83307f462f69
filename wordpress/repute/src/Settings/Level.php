<?php

declare(strict_types=1);

namespace Repute\Settings;

/** A preset of the four settings that decide how strict the site is. */
enum Level: string
{
    case Low = 'low';
    case Medium = 'medium';
    case High = 'high';
    case Paranoid = 'paranoid';

    /** What `protection_level` holds while the four settings match no preset. */
    public const CUSTOM = 'custom';

    /** @param array<string, mixed> $values */
    public static function matching(array $values): ?self
    {
        foreach (self::cases() as $level) {
            if ([...$values, ...$level->values()] === $values) {
                return $level;
            }
        }
        return null;
    }

    /** @return array<string, int> */
    public function values(): array
    {
        $keys = ['failed_login_threshold', 'failed_login_window', 'block_hours', 'confidence_threshold'];
        return array_combine($keys, match ($this) {
            self::Low => [10, 30, 1, 90],
            self::Medium => [5, 15, 24, 75],
            self::High => [3, 15, 48, 50],
            self::Paranoid => [2, 10, 168, 25],
        });
    }
}
