<?php

declare(strict_types=1);

namespace Repute\Storage;

use Closure;

/** The tables of the plugin or of one add-on, and the steps that build them. */
final class TableSet
{
    /**
     * @param list<string> $tables Names without the prefix.
     * @param non-empty-array<int, Closure(Database): void> $steps By the version that each one reaches.
     *     A step may be cut short and run again, so it must be repeatable.
     */
    public function __construct(
        public readonly string $id,
        public readonly array $tables,
        public readonly array $steps,
    ) {
    }

    public function version(): int
    {
        return max(array_keys($this->steps));
    }
}
