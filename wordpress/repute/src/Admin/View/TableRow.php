<?php

declare(strict_types=1);

namespace Repute\Admin\View;

use Repute\Html;

final class TableRow
{
    /**
     * @param string $key What a bulk action receives for it.
     * @param array<string, Html|string|int|null> $cells By column.
     * @param array<string, string> $actions Addresses by label.
     */
    public function __construct(
        public readonly string $key,
        public readonly array $cells,
        public readonly array $actions = [],
    ) {
    }
}
