<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

final class TrustedDevice
{
    public function __construct(
        public readonly int $id,
        public readonly string $label,
        public readonly string $address,
        public readonly int $lastUsedAt,
        public readonly int $expiresAt,
    ) {
    }

    /** Such as "Firefox, Windows". Within each list, a name comes before those that it imitates. */
    public static function label(string $userAgent): string
    {
        $browsers = [
            'Edg' => 'Edge', 'OPR' => 'Opera', 'Firefox' => 'Firefox', 'Chrome' => 'Chrome', 'Safari' => 'Safari',
        ];
        $systems = [
            'Android' => 'Android', 'iPhone' => 'iPhone', 'iPad' => 'iPad', 'Windows' => 'Windows',
            'Mac OS' => 'macOS', 'CrOS' => 'ChromeOS', 'Linux' => 'Linux',
        ];
        $occurs = static fn (string $mark): bool => str_contains($userAgent, $mark);
        $found = [];
        foreach ([$browsers, $systems] as $names) {
            $found += array_slice(array_filter($names, $occurs, ARRAY_FILTER_USE_KEY), 0, 1);
        }
        return $found === [] ? __('Unknown browser', 'repute') : implode(', ', $found);
    }
}
