<?php

declare(strict_types=1);

namespace Repute\Http;

/** The REST route that WordPress is going to dispatch, known before it has parsed the request. */
final class RestRoute
{
    public static function current(): ?string
    {
        // Only the front controller dispatches routes. To any other script, `rest_route` is mere text.
        return wp_using_themes() ? self::resolve(Path::inSite(), self::prefix(), $_POST + $_GET) : null;
    }

    /** Null while WordPress routes no paths. */
    public static function prefix(): ?string
    {
        return get_option('permalink_structure') === '' ? null : rest_get_url_prefix();
    }

    /**
     * Uses nothing of WordPress.
     *
     * @param string $path Below the site's own.
     * @param array<array-key, mixed> $parameters
     */
    public static function resolve(string $path, ?string $prefix, array $parameters): ?string
    {
        $given = $parameters['rest_route'] ?? null;
        if ($given !== null) {
            return is_string($given) && $given !== '' && $given !== '0' ? $given : null;
        }
        return $prefix === null ? null : Path::below("/$prefix", Path::below('/index.php', $path) ?? $path);
    }
}
