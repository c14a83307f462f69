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
        if (!headers_sent()) {
            nocache_headers();
            header('Cache-Control: no-store, no-cache, must-revalidate, max-age=0, private');
        }
    }
}
