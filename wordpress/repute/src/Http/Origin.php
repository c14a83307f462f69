<?php

declare(strict_types=1);

namespace Repute\Http;

/**
 * What a request says about how it came about. A script can say the same, so this may soften what follows
 * from a request, but never lets one through. Uses nothing of WordPress.
 */
enum Origin: string
{
    case Unknown = 'unknown';

    /** A link or a form of this site, into which a person may have typed anything. */
    case OwnPage = 'own_page';

    /** Its sender may know nothing of it: another site's page, an image in a post, or a tab left open caused it. */
    case Unwitting = 'unwitting';

    /**
     * Browsers say so outright only over HTTPS. Otherwise an image and the site's own referrer are still plain to see.
     *
     * @param array<array-key, mixed> $server
     */
    public static function of(array $server): self
    {
        $site = $server['HTTP_SEC_FETCH_SITE'] ?? null;
        $referrer = explode('/', (string) ($server['HTTP_REFERER'] ?? ''))[2] ?? null;
        $isImage = ($site ?? $referrer) !== null && str_starts_with((string) ($server['HTTP_ACCEPT'] ?? ''), 'image/');
        return match (true) {
            $isImage, $site === 'cross-site', $site === 'same-site' => self::Unwitting,
            $site === 'same-origin', $referrer === ($server['HTTP_HOST'] ?? '') => self::OwnPage,
            default => self::Unknown,
        };
    }
}
