<?php

declare(strict_types=1);

namespace Repute\Stats;

use Repute\Clock;
use Repute\Storage\Database;
use Repute\Storage\Where;

/** Daily totals for each site. They name nobody, and outlive the log. */
final class Stats
{
    public function __construct(private readonly Database $database, private readonly Clock $clock)
    {
    }

    public function add(Metric $metric, int $amount = 1, ?int $siteId = null): void
    {
        $column = $metric->value;
        $this->database->tryExecute(
            "INSERT INTO {stats} (site_id, day, $column) VALUES (?, ?, ?)
             ON DUPLICATE KEY UPDATE $column = $column + ?",
            [$siteId ?? get_current_blog_id(), $this->daysAgo(0), $amount, $amount],
        );
    }

    /**
     * @param non-empty-list<Metric> $metrics
     * @param int|null $days Today and the days before it; null for all time.
     * @param int|null $siteId Null for the whole network.
     */
    public function total(array $metrics, ?int $days = null, ?int $siteId = null): int
    {
        $sum = implode(' + ', array_map(static fn (Metric $metric): string => $metric->value, $metrics));
        $where = $this->period($days, $siteId);
        return $this->database->number("SELECT SUM($sum) FROM {stats} WHERE {$where->sql}", $where->values);
    }

    /** @return array<string, int> By UTC date, oldest first, quiet days included. */
    public function daily(Metric $metric, int $days): array
    {
        $series = array_fill_keys(array_map($this->daysAgo(...), range($days - 1, 0)), 0);
        $where = $this->period($days, null);
        $sql = "SELECT day, SUM({$metric->value}) AS total FROM {stats} WHERE {$where->sql} GROUP BY day";
        foreach ($this->database->rows($sql, $where->values) as $row) {
            $series[$row->string('day')] = $row->int('total');
        }
        return $series;
    }

    private function period(?int $days, ?int $siteId): Where
    {
        $where = (new Where())->equals('site_id', $siteId);
        return $days === null ? $where : $where->and('day >= ?', [$this->daysAgo($days - 1)]);
    }

    private function daysAgo(int $days): string
    {
        return gmdate('Y-m-d', $this->clock->now() - $days * 86_400);
    }
}
