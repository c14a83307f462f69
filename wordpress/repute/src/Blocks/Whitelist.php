<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Clock;
use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Storage\Database;
use Repute\Storage\Listing;
use Repute\Storage\Page;
use Repute\Storage\Text;
use Repute\Storage\Where;

/** Addresses that are never counted, refused or reported. */
final class Whitelist
{
    private readonly RangeTable $table;

    public function __construct(private readonly Database $database, Clock $clock)
    {
        $this->table = new RangeTable($database, $clock, 'whitelist', 'expires_at');
    }

    public function covers(Address|Range $subject): bool
    {
        return $this->table->rows(Where::covering($subject instanceof Address ? Range::of($subject) : $subject)) !== [];
    }

    /** Replaces an entry for the same range. The blocks inside the range are lifted. */
    public function add(Range $range, string $note = '', ?int $until = null): void
    {
        $this->table->put($range, $until, ['note' => Text::clean($note, 255)]);
        do_action('repute_whitelist_changed', (string) $range, true);
    }

    public function remove(Range $range): bool
    {
        $isRemoved = $this->table->delete((new Where())->equals('address', (string) $range));
        if ($isRemoved) {
            do_action('repute_whitelist_changed', (string) $range, false);
        }
        return $isRemoved;
    }

    /** @return list<WhitelistEntry> */
    public function all(): array
    {
        return array_map(WhitelistEntry::fromRow(...), $this->table->rows(new Where()));
    }

    /** @return Page<WhitelistEntry> */
    public function page(Listing $listing): Page
    {
        $where = $this->table->active()->searchRanges($listing->search, 'note');
        $sortable = ['created_at', 'range_start', 'expires_at'];
        return $this->database->page('whitelist', $where, $listing, $sortable, WhitelistEntry::fromRow(...));
    }

    public function count(): int
    {
        return $this->table->count();
    }

    public function purge(): void
    {
        $this->table->purge();
    }
}
