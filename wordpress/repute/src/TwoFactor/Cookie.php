<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

/** Cookies that scripts cannot read. Names start with `wp-`, which caching proxies let through. */
final class Cookie
{
    public static function get(string $name): string
    {
        $value = $_COOKIE[self::fullName($name)] ?? '';
        return is_string($value) ? $value : '';
    }

    /** @param int $expires 0 for the browser's session. */
    public static function set(string $name, string $value, int $expires = 0): void
    {
        if (!headers_sent()) {
            setcookie(self::fullName($name), $value, [
                'expires' => $expires,
                // The login page, a shop's form and the other sites of a network share no narrower path.
                'path' => '/',
                'domain' => (string) constant('COOKIE_DOMAIN'),
                'secure' => is_ssl(),
                'httponly' => true,
                'samesite' => 'Lax',
            ]);
        }
    }

    private static function fullName(string $name): string
    {
        return "wp-repute-$name-" . (string) constant('COOKIEHASH');
    }
}
