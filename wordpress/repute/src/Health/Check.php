<?php

declare(strict_types=1);

namespace Repute\Health;

final class Check
{
    /** @param string $url Where to mend it; empty if no screen can. */
    public function __construct(
        public readonly Grade $grade,
        public readonly string $title,
        public readonly string $explanation,
        public readonly string $url = '',
        public readonly string $linkLabel = '',
    ) {
    }
}
