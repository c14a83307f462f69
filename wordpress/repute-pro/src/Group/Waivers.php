<?php

declare(strict_types=1);

namespace ReputePro\Group;

use Repute\Blocks\Whitelist;
use Repute\Net\Range;
use Repute\Sensors\Attempts;

/** The ranges that this site's owner has unblocked, and does not want the next sync to block again. */
final class Waivers
{
    /** Outlasts the entry of a report that still waits in a queue. */
    private const SECONDS = 25 * 3600;
    private const TYPE = 'group_waiver';

    public function __construct(private readonly Attempts $attempts, private readonly Whitelist $whitelist)
    {
    }

    /** A block that the whitelist lifted comes back when the whitelist lets it. */
    public function grant(Range $range): void
    {
        if (!$this->whitelist->covers($range)) {
            $this->attempts->set((string) $range, self::TYPE, 1, self::SECONDS);
        }
    }

    public function has(Range $range): bool
    {
        return $this->attempts->get((string) $range, self::TYPE) > 0;
    }
}
