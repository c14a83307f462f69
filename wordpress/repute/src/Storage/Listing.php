<?php

declare(strict_types=1);

namespace Repute\Storage;

/** Which page of a list a screen wants. An unknown `orderBy` gives the list's default order. */
final class Listing
{
    public function __construct(
        public readonly string $search = '',
        public readonly int $page = 1,
        public readonly int $perPage = 20,
        public readonly string $orderBy = '',
        public readonly bool $descending = true,
    ) {
    }

    public function offset(): int
    {
        return (int) min(max(0, $this->page - 1) * max(1, $this->perPage), 2 ** 31);
    }
}
