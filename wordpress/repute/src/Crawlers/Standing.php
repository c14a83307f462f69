<?php

declare(strict_types=1);

namespace Repute\Crawlers;

enum Standing: string
{
    case Confirmed = 'confirmed';
    case Fake = 'fake';
    /** No claim, no way to check it, or a look-up that failed. */
    case Undecided = 'undecided';

    public function cacheSeconds(): int
    {
        return match ($this) {
            self::Confirmed => 86_400,
            self::Fake => 3600,
            self::Undecided => 900,
        };
    }
}
