<?php

declare(strict_types=1);

namespace Repute\Service;

enum Plan: string
{
    case Free = 'free';
    case Contributor = 'contributor';
    case Professional = 'professional';
    case Business = 'business';
    case Enterprise = 'enterprise';
    case Honeypot = 'honeypot';

    /** A role is the plan's name behind a prefix that the server's operator chooses. */
    public static function ofRole(string $role): self
    {
        return self::tryFrom((string) preg_replace('/^.*_/s', '', $role)) ?? self::Free;
    }

    public function hasRelay(): bool
    {
        return in_array($this, [self::Professional, self::Business, self::Enterprise], true);
    }
}
