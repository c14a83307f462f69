<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Hook;
use Repute\Net\Range;

/** Lifts the blocks inside a range that was just whitelisted. */
final class Pardon
{
    public function __construct(private readonly Blocklist $blocklist, private readonly Whitelist $whitelist)
    {
    }

    #[Hook('repute_whitelist_changed')]
    public function liftBlocks(string $entry): void
    {
        $range = Range::parse($entry);
        if ($range !== null && $this->whitelist->covers($range)) {
            foreach ($this->blocklist->within($range) as $block) {
                $this->blocklist->unblock($block->range);
            }
        }
    }
}
