<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Clock;
use Repute\Log\Log;
use Repute\Log\Severity;
use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Sensors\Attempts;
use Repute\Storage\Database;
use Repute\Storage\Listing;
use Repute\Storage\Page;
use Repute\Storage\Text;
use Repute\Storage\Where;

/** Every change to the blocks passes through here, so the hooks fire whichever way it came. */
final class Blocklist
{
    private readonly RangeTable $table;

    public function __construct(
        private readonly Database $database,
        private readonly Clock $clock,
        private readonly Whitelist $whitelist,
        private readonly Attempts $attempts,
        private readonly Log $log,
        private readonly Lookup $lookup,
    ) {
        $this->table = new RangeTable($database, $clock, 'blocked', 'blocked_until');
    }

    public function find(Address $address): ?Block
    {
        return $this->lookup->find($address);
    }

    /** The block of exactly this range. */
    public function get(Range $range): ?Block
    {
        return $this->where((new Where())->equals('address', (string) $range))[0] ?? null;
    }

    /**
     * @param int|null $until Null for good.
     * @return bool False if nothing changed: the range is whitelisted, the end has passed, or automation
     *     met a manual block or one that lasts as long.
     */
    public function block(Range $range, Kind $kind, string $reason, ?int $until): bool
    {
        $hasEnded = $until !== null && $until <= $this->clock->now();
        if ($hasEnded || $this->whitelist->covers($range) || !$this->mayReplace($range, $kind, $until)) {
            return false;
        }
        $reason = Text::clean($reason, 255);
        $this->table->put($range, $until, ['kind' => $kind->value, 'reason' => $reason]);
        $this->log->add('ip_blocked', $range, Severity::Medium, ['kind' => $kind->value, 'reason' => $reason]);
        do_action('repute_ip_blocked', (string) $range, $reason, Clock::format($until));
        return true;
    }

    /**
     * Lifts the block of exactly this range, and forgets its counters, or the next slip would block again.
     *
     * @param Kind|null $kind Only if it is of this kind.
     */
    public function unblock(Range $range, ?Kind $kind = null): bool
    {
        if (!$this->table->delete((new Where())->equals('address', (string) $range)->equals('kind', $kind?->value))) {
            return false;
        }
        $address = $range->isSingle() ? Address::parse((string) $range) : null;
        $this->attempts->reset((string) ($address?->subscriber() ?? $range));
        $this->log->add('ip_unblocked', $range);
        do_action('repute_ip_unblocked', (string) $range);
        return true;
    }

    /** @return list<Block> The blocks that lie wholly inside the range. */
    public function within(Range $range): array
    {
        return $this->where(Where::within($range));
    }

    /** @return list<Block> The blocks that hold all of the range. */
    public function covering(Range $range): array
    {
        return $this->where(Where::covering($range));
    }

    /** @return list<Block> */
    public function ofKind(Kind $kind): array
    {
        return $this->where((new Where())->equals('kind', $kind->value));
    }

    /** @return Page<Block> */
    public function page(Listing $listing, ?Kind $kind = null): Page
    {
        $where = $this->table->active()->equals('kind', $kind?->value)->searchRanges($listing->search, 'reason');
        $sortable = ['created_at', 'range_start', 'kind', 'blocked_until'];
        return $this->database->page('blocked', $where, $listing, $sortable, Block::fromRow(...));
    }

    public function count(): int
    {
        return $this->table->count();
    }

    public function purge(): void
    {
        $this->table->purge();
    }

    /** @return list<Block> */
    private function where(Where $where): array
    {
        return array_map(Block::fromRow(...), $this->table->rows($where));
    }

    private function mayReplace(Range $range, Kind $kind, ?int $until): bool
    {
        $present = $kind === Kind::Manual ? null : $this->get($range);
        return $present === null
            || ($present->kind !== Kind::Manual && ($until ?? PHP_INT_MAX) > ($present->until ?? PHP_INT_MAX));
    }
}
