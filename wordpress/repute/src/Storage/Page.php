<?php

declare(strict_types=1);

namespace Repute\Storage;

/** @template-covariant T */
final class Page
{
    /**
     * @param list<T> $items
     * @param int $total Of all pages.
     */
    public function __construct(public readonly array $items, public readonly int $total)
    {
    }
}
