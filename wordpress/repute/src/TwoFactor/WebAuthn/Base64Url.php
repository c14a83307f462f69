<?php

declare(strict_types=1);

namespace Repute\TwoFactor\WebAuthn;

final class Base64Url
{
    public static function encode(string $bytes): string
    {
        return rtrim(strtr(base64_encode($bytes), '+/', '-_'), '=');
    }

    /** @throws Rejected */
    public static function decode(mixed $text): string
    {
        $bytes = is_string($text) ? base64_decode(strtr($text, '-_', '+/'), true) : false;
        return $bytes === false ? throw new Rejected('encoding') : $bytes;
    }
}
