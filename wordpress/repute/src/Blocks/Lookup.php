<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Clock;
use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Storage\Database;
use Repute\Storage\Where;

/** The one query of a clean page view. It stands apart from Blocklist, which takes far more to build. */
final class Lookup
{
    public function __construct(private readonly Database $database, private readonly Clock $clock)
    {
    }

    /** The block on this address, a manual one before any other. The whitelist is not consulted. */
    public function find(Address $address): ?Block
    {
        $where = Where::covering(Range::of($address))->unexpired('blocked_until', $this->clock->datetime());
        $sql = "SELECT * FROM {blocked} FORCE INDEX (bucket) WHERE {$where->sql}";
        $found = null;
        foreach ($this->database->rows($sql, $where->values) as $row) {
            $found = $found?->kind === Kind::Manual ? $found : Block::fromRow($row);
        }
        return $found;
    }
}
