<?php

declare(strict_types=1);

namespace Repute\Storage;

use Repute\Net\Range;
use UnexpectedValueException;

/** One result row, read by type. */
final class Row
{
    /** @param array<string, ?string> $columns */
    public function __construct(private readonly array $columns)
    {
    }

    public function string(string $column): string
    {
        return $this->columns[$column] ?? '';
    }

    public function int(string $column): int
    {
        return (int) $this->string($column);
    }

    public function time(string $column): int
    {
        return (int) strtotime("{$this->string($column)} UTC");
    }

    public function optionalTime(string $column): ?int
    {
        return isset($this->columns[$column]) ? $this->time($column) : null;
    }

    public function range(string $column): Range
    {
        return Range::parse($this->string($column)) ?? throw new UnexpectedValueException("No range in $column.");
    }

    /** @return array<array-key, mixed> */
    public function json(string $column): array
    {
        return (array) json_decode($this->string($column), true);
    }
}
