<?php

declare(strict_types=1);

namespace Repute\Shortcodes;

/** Chooses a banner's colour, icon and opening words. */
enum Tone: string
{
    case Protect = 'protect';
    case Trust = 'trust';
    case Community = 'community';
    case Contributor = 'contributor';

    public function intro(): string
    {
        return match ($this) {
            self::Protect => __('Protected by Repute', 'repute'),
            self::Trust => __('We take security seriously', 'repute'),
            self::Community => __('Safer together', 'repute'),
            self::Contributor => __('We help to protect other sites', 'repute'),
        };
    }
}
