<?php

declare(strict_types=1);

namespace Repute\Http;

final class Caching
{
    /** Keeps the answer out of browsers' and proxies' caches, and out of those of caching plugins. */
    public static function forbid(): void
    {
        foreach (['DONOTCACHEPAGE', 'DONOTCACHEOBJECT', 'DONOTCACHEDB'] as $constant) {
            if (!defined($constant)) {
                define($constant, true);
            }
        }
        // Older WordPress leaves out no-store, and its login page sends these headers again.
        add_filter('nocache_headers', static fn (mixed $headers): array => [
            ...(array) $headers,
            'Cache-Control' => 'no-store, no-cache, must-revalidate, max-age=0, private',
        ]);
        nocache_headers();
    }
}
