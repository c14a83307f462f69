<?php

declare(strict_types=1);

namespace Repute\Guard;

use Repute\Firewall\Hit;
use Repute\Firewall\Strikes;
use Repute\Http\Origin;
use Repute\Log\Log;
use Repute\Log\Severity;
use Repute\Net\Address;
use Repute\Sensors\Attempts;
use Repute\Stats\Metric;
use Repute\Stats\Stats;
use Repute\Storage\Database;

/**
 * Takes what the guard refused into the log, and counts its firewall hits.
 *
 * Records are stored in one transaction with the number of those done, and the spool is emptied last.
 * So wherever an import dies, the next one neither loses a record nor repeats one.
 */
final class Importer
{
    private const CHUNK = 100;
    private const PASSES = 5;
    private const PROGRESS = 'guard_import';
    private const PROGRESS_SECONDS = 365 * 86_400;

    public function __construct(
        private readonly Files $files,
        private readonly Database $database,
        private readonly Attempts $attempts,
        private readonly Log $log,
        private readonly Stats $stats,
        private readonly Strikes $strikes,
    ) {
    }

    public function import(): void
    {
        $this->database->locked('guard_import', 0, function (): void {
            $spool = new Spool($this->files->folder);
            // The guard goes on writing meanwhile. What the passes leave, the next run takes.
            $pass = 1;
            while (!$this->drain($spool) && $pass < self::PASSES) {
                $pass++;
            }
        });
    }

    /** @return bool Whether the spool is empty now. */
    private function drain(Spool $spool): bool
    {
        $records = $spool->read();
        $name = 'spool:' . self::text($records[0] ?? [], 'id');
        $done = $this->attempts->get($name, self::PROGRESS);
        foreach (array_chunk(array_slice($records, $done), self::CHUNK) as $chunk) {
            $done += count($chunk);
            $this->database->transaction(function () use ($chunk, $name, $done): void {
                $this->importChunk($chunk);
                $this->attempts->set($name, self::PROGRESS, $done, self::PROGRESS_SECONDS);
            });
        }
        $isEmpty = $spool->clear(count($records));
        if ($isEmpty) {
            $this->attempts->reset($name);
        }
        return $isEmpty;
    }

    /** @param list<array<array-key, mixed>> $chunk */
    private function importChunk(array $chunk): void
    {
        $alike = [];
        foreach ($chunk as $record) {
            $alike[self::text($record, 'reference') . self::text($record, 'origin')][] = $record;
        }
        foreach ($alike as $records) {
            $this->importAlike($records[0], count($records));
        }
        // Last, since visitors' requests write to the same row, and wait while the transaction holds it.
        $this->stats->add(Metric::FirewallHits, count(array_filter(array_column($chunk, 'hit'))));
    }

    /** @param array<array-key, mixed> $record */
    private function importAlike(array $record, int $times): void
    {
        $address = Address::parse(self::text($record, 'address'));
        if ($address === null) {
            return;
        }
        $found = (array) ($record['hit'] ?? []);
        $part = static fn (string $key): string => self::text($found, $key);
        $hit = $found === [] ? null : new Hit($part('rule'), $part('group'), $part('target'), $part('path'));
        $this->log->add(
            ($record['refused'] ?? false) === true ? 'access_denied' : 'would_deny',
            $address,
            Severity::Medium,
            ['context' => self::text($record, 'context'), 'layer' => 'guard', ...$hit?->details() ?? []],
            reference: substr(self::text($record, 'reference'), 0, 16),
            occurrences: $times,
        );
        if ($hit !== null) {
            $origin = Origin::tryFrom(self::text($record, 'origin')) ?? Origin::Unknown;
            $this->strikes->count($address, $hit, self::text($record, 'agent'), $origin, $times);
        }
    }

    /** @param array<array-key, mixed> $record */
    private static function text(array $record, string $key): string
    {
        return is_string($record[$key] ?? null) ? $record[$key] : '';
    }
}
