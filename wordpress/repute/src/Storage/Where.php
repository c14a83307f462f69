<?php

declare(strict_types=1);

namespace Repute\Storage;

use Repute\Net\Range;

/** Conditions joined by AND, with their values. Column names come from code, never from input. */
final class Where
{
    /** @param list<int|string|null|list<int|string>> $values */
    public function __construct(public readonly string $sql = 'TRUE', public readonly array $values = [])
    {
    }

    /** Rows of a table of ranges that hold all of this range. */
    public static function covering(Range $range): self
    {
        return new self(
            'bucket IN (?) AND range_start <= ? AND range_end >= ?',
            [$range->coveringBuckets(), $range->startKey(), $range->endKey()],
        );
    }

    /** Rows of a table of ranges that lie wholly inside this range. */
    public static function within(Range $range): self
    {
        return new self(
            'bucket LIKE ? AND range_start >= ? AND range_end <= ?',
            ["{$range->bucket()}%", $range->startKey(), $range->endKey()],
        );
    }

    /** @param list<int|string|null|list<int|string>> $values */
    public function and(string $sql, array $values = []): self
    {
        return new self("{$this->sql} AND ($sql)", [...$this->values, ...$values]);
    }

    /** Adds nothing for null. */
    public function equals(string $column, int|string|null $value): self
    {
        return $value === null ? $this : $this->and("$column = ?", [$value]);
    }

    public function unexpired(string $column, string $now): self
    {
        return $this->and("$column IS NULL OR $column > ?", [$now]);
    }

    /** Adds nothing for empty text. */
    public function search(string $text, string ...$columns): self
    {
        $pattern = '%' . addcslashes(Text::clean($text, 200), '_%\\') . '%';
        return $text === '' ? $this : $this->and("CONCAT_WS(' ', " . implode(', ', $columns) . ') LIKE ?', [$pattern]);
    }

    /** For a table of ranges: an address or range finds the rows that overlap it, other text is searched for. */
    public function searchRanges(string $text, string ...$columns): self
    {
        $range = Range::parse($text);
        return $range === null
            ? $this->search($text, 'address', ...$columns)
            : $this->and('range_start <= ? AND range_end >= ?', [$range->endKey(), $range->startKey()]);
    }
}
