<?php

declare(strict_types=1);

namespace Repute\Http;

/** Uses nothing of WordPress. */
final class Origin
{
    /**
     * Whether another site's page made a browser send the request, perhaps unknown to its user.
     * Browsers say so outright only over HTTPS. Otherwise a foreign page's image is still plain to see.
     *
     * @param array<array-key, mixed> $server
     */
    public static function isForeign(array $server): bool
    {
        if (isset($server['HTTP_SEC_FETCH_SITE'])) {
            return $server['HTTP_SEC_FETCH_SITE'] === 'cross-site';
        }
        $referrer = explode('/', (string) ($server['HTTP_REFERER'] ?? ''))[2] ?? null;
        return $referrer !== null
            && $referrer !== ($server['HTTP_HOST'] ?? '')
            && str_starts_with((string) ($server['HTTP_ACCEPT'] ?? ''), 'image/');
    }
}
