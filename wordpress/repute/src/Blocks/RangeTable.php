<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Clock;
use Repute\Net\Range;
use Repute\Storage\Database;
use Repute\Storage\Row;
use Repute\Storage\Where;

/** What the tables of blocks and of the whitelist share. An expired row is as good as absent. */
final class RangeTable
{
    public function __construct(
        private readonly Database $database,
        private readonly Clock $clock,
        private readonly string $table,
        private readonly string $endColumn,
    ) {
    }

    public function active(Where $where = new Where()): Where
    {
        return $where->unexpired($this->endColumn, $this->clock->datetime());
    }

    /** @return list<Row> */
    public function rows(Where $where): array
    {
        $active = $this->active($where);
        return $this->database->rows("SELECT * FROM {{$this->table}} WHERE {$active->sql}", $active->values);
    }

    public function count(): int
    {
        $active = $this->active();
        return $this->database->number("SELECT COUNT(*) FROM {{$this->table}} WHERE {$active->sql}", $active->values);
    }

    /** @param array<string, string> $columns */
    public function put(Range $range, ?int $end, array $columns): void
    {
        $columns = [...$columns, 'created_at' => $this->clock->datetime(), $this->endColumn => Clock::format($end)];
        $place = [
            'address' => (string) $range,
            'bucket' => $range->bucket(),
            'range_start' => $range->startKey(),
            'range_end' => $range->endKey(),
        ];
        $this->database->insert($this->table, [...$place, ...$columns], array_keys($columns));
    }

    public function delete(Where $where): bool
    {
        $active = $this->active($where);
        return $this->database->execute("DELETE FROM {{$this->table}} WHERE {$active->sql}", $active->values) > 0;
    }

    public function purge(): void
    {
        $this->database->purge($this->table, "{$this->endColumn} <= ?", [$this->clock->datetime()]);
    }
}
