<?php

declare(strict_types=1);

namespace Repute;

/** The only reader of the time. Times are seconds since 1970 in code and UTC in the database. */
final class Clock
{
    public function now(): int
    {
        return time();
    }

    /** The present, or a moment that many seconds from it, as a DATETIME. */
    public function datetime(int $offset = 0): string
    {
        return self::format($this->now() + $offset);
    }

    /** @return ($time is null ? null : string) */
    public static function format(?int $time): ?string
    {
        return $time === null ? null : gmdate('Y-m-d H:i:s', $time);
    }
}
