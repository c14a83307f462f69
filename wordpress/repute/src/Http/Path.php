<?php

declare(strict_types=1);

namespace Repute\Http;

/** The one reading of a request's path. WordPress's sanitising would delete its percent sequences. */
final class Path
{
    public static function current(): string
    {
        return self::of(stripslashes($_SERVER['REQUEST_URI'] ?? '/'));
    }

    /** The current path, less the site's own: on a network, `/shop/a` is `/a`. */
    public static function inSite(): string
    {
        $path = self::current();
        return self::below((string) parse_url((string) get_option('home'), PHP_URL_PATH), $path) ?? $path;
    }

    /** From the raw URI: without the query, decoded once, and with its leading slashes collapsed. */
    public static function of(string $uri): string
    {
        $path = (string) preg_replace('~^https?://[^/]*~i', '', explode('?', $uri, 2)[0]);
        return '/' . ltrim(rawurldecode($path), '/');
    }

    /** What follows the base, from its slash on; null for a path outside it. */
    public static function below(string $base, string $path): ?string
    {
        $base = rtrim($base, '/');
        return str_starts_with("$path/", "$base/") ? '/' . ltrim(substr($path, strlen($base)), '/') : null;
    }

    /** @param list<string> $prefixes Matched in any letter case, as REST routes are. */
    public static function startsWithAny(string $path, array $prefixes): bool
    {
        foreach ($prefixes as $prefix) {
            if (stripos($path, '/' . ltrim($prefix, '/')) === 0) {
                return true;
            }
        }
        return false;
    }
}
