<?php

declare(strict_types=1);

namespace Repute\Guard;

use Repute\Firewall\Hit;
use Repute\Firewall\Strikes;
use Repute\Log\Log;
use Repute\Log\Severity;
use Repute\Net\Address;
use Repute\Stats\Metric;
use Repute\Stats\Stats;

/** Takes what the guard refused into the log, and counts its firewall hits. */
final class Importer
{
    public function __construct(
        private readonly Files $files,
        private readonly Log $log,
        private readonly Stats $stats,
        private readonly Strikes $strikes,
    ) {
    }

    public function import(): void
    {
        $alike = [];
        foreach ((new Spool($this->files->folder))->take() as $record) {
            $alike[(string) json_encode([$record['reference'] ?? '', $record['counts'] ?? ''])][] = $record;
        }
        foreach ($alike as $records) {
            $this->importAlike($records[0], count($records));
        }
    }

    /** @param array<array-key, mixed> $record */
    private function importAlike(array $record, int $times): void
    {
        $text = static fn (array $from, string $key): string => is_string($from[$key] ?? null) ? $from[$key] : '';
        $address = Address::parse($text($record, 'address'));
        if ($address === null) {
            return;
        }
        $found = (array) ($record['hit'] ?? []);
        $hit = $found === []
            ? null
            : new Hit($text($found, 'rule'), $text($found, 'group'), $text($found, 'target'), $text($found, 'path'));
        $this->log->add(
            ($record['refused'] ?? false) === true ? 'access_denied' : 'would_deny',
            $address,
            Severity::Medium,
            ['context' => $text($record, 'context'), 'layer' => 'guard', ...$hit?->details() ?? []],
            reference: substr($text($record, 'reference'), 0, 16),
            occurrences: $times,
        );
        if ($hit !== null) {
            $this->stats->add(Metric::FirewallHits, $times);
        }
        if ($hit !== null && ($record['counts'] ?? false) === true) {
            $this->strikes->count($address, $hit, $text($record, 'agent'), $times);
        }
    }
}
