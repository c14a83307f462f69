<?php

declare(strict_types=1);

namespace Repute\Http;

/** The REST route that WordPress is going to dispatch, known before it has parsed the request. */
final class RestRoute
{
    public static function current(): ?string
    {
        // Only the front controller dispatches routes: on any other script `rest_route` is mere text.
        if (!wp_using_themes()) {
            return null;
        }
        $given = $_POST['rest_route'] ?? $_GET['rest_route'] ?? null;
        if ($given !== null) {
            return is_string($given) && $given !== '' && $given !== '0' ? stripslashes($given) : null;
        }
        $path = Path::below((string) parse_url(home_url(), PHP_URL_PATH), Path::current()) ?? '';
        return Path::below('/' . rest_get_url_prefix(), Path::below('/index.php', $path) ?? $path);
    }
}
