<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Methods;

final class Base32
{
    private const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

    /** RFC 4648, for a multiple of five bytes, which needs no padding. */
    public static function encode(string $bytes): string
    {
        $bits = implode(array_map(static fn (string $byte): string => sprintf('%08b', ord($byte)), str_split($bytes)));
        $letter = static fn (string $group): string => substr(self::ALPHABET, (int) bindec($group), 1);
        return implode(array_map($letter, str_split($bits, 5)));
    }
}
