<?php

declare(strict_types=1);

namespace Repute\Blocks;

enum Kind: string
{
    case Manual = 'manual';
    case Automatic = 'automatic';
    case Reputation = 'reputation';
    case Group = 'group';

    /** What the block page and `repute_access_denied` are told. */
    public function context(): string
    {
        return $this === self::Reputation ? 'reputation' : 'ip_block';
    }

    public function label(): string
    {
        return match ($this) {
            self::Manual => __('Manual', 'repute'),
            self::Automatic => __('Automatic', 'repute'),
            self::Reputation => __('Reputation', 'repute'),
            self::Group => __('Group', 'repute'),
        };
    }
}
