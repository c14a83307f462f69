<?php

declare(strict_types=1);

namespace ReputePro\Group;

use Repute\Blocks\Blocklist;
use Repute\Blocks\Exemptions;
use Repute\Blocks\Kind;
use Repute\Clock;
use Repute\Net\Range;
use Repute\Settings\Settings;

/** Brings the blocks of kind `group` in line with the entries, and lifts no block of another kind. */
final class Mirror
{
    public function __construct(
        private readonly Entries $entries,
        private readonly Blocklist $blocklist,
        private readonly Exemptions $exemptions,
        private readonly Waivers $waivers,
        private readonly OwnReports $ownReports,
        private readonly Batches $batches,
        private readonly Settings $settings,
        private readonly Clock $clock,
    ) {
    }

    public function update(): void
    {
        $wanted = $this->entries->current();
        $outdated = [];
        foreach ($this->blocklist->ofKind(Kind::Group) as $block) {
            $range = (string) $block->range;
            $end = isset($wanted[$range]) ? $wanted[$range]->end : 0;
            if ($end === $block->until) {
                unset($wanted[$range]);
            } elseif ($end < ($block->until ?? PHP_INT_MAX)) {
                // Automation can only lengthen a block, so one that ends sooner is made anew.
                $outdated[] = $block->range;
            }
        }
        $this->batches->each($outdated, fn (Range $range): bool => $this->blocklist->unblock($range, Kind::Group));
        $this->batches->each($this->settings->isEnforcing() ? $wanted : [], $this->block(...));
    }

    private function block(Entry $entry): void
    {
        $address = $entry->firstAddress();
        $isSpared = $address === null || $this->exemptions->covers($address) || $this->waivers->has($entry->range);
        if ($isSpared || $this->ownReports->explain($entry) || $this->isBlockedUntilNextSync($entry)) {
            return;
        }
        /* translators: %s: the name of a key */
        $reason = sprintf(__('Reported by %s', 'repute-pro'), $entry->reporter);
        $this->blocklist->block($entry->range, Kind::Group, $reason, $entry->end);
    }

    /** The site's own block stays as long as it can, or it would be lifted along with the entry. */
    private function isBlockedUntilNextSync(Entry $entry): bool
    {
        $block = $this->blocklist->get($entry->range);
        return $block !== null
            && $block->kind !== Kind::Group
            && ($block->until ?? PHP_INT_MAX) > $this->clock->now() + 2 * Sync::INTERVAL;
    }
}
