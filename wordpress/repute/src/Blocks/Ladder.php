<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Clock;
use Repute\Net\Address;
use Repute\Sensors\Attempts;
use Repute\Settings\Settings;
use Repute\Stats\Metric;
use Repute\Stats\Stats;

/** Blocks a visitor for longer each time that it comes back. */
final class Ladder
{
    /** A burst of so many times the threshold skips one more step. */
    private const BURSTS = [5, 10, 25];

    private const PAUSE_SECONDS = 300;

    public function __construct(
        private readonly Blocklist $blocklist,
        private readonly Attempts $attempts,
        private readonly Settings $settings,
        private readonly Stats $stats,
        private readonly Clock $clock,
    ) {
    }

    /** @param int $burst How many times over the threshold was reached. */
    public function climb(Address $address, string $reason, int $burst = 1): void
    {
        $range = $address->subscriber();
        $reached = $this->attempts->get((string) $range, 'ladder');
        $skipped = count(array_filter(self::BURSTS, static fn (int $times): bool => $burst >= $times));
        // Detections during a block are stragglers of the same attack. Only a larger burst takes it further.
        $isBlocked = $this->blocklist->get($range) !== null;
        $step = $isBlocked ? max($reached, 1 + $skipped) : $reached + 1 + $skipped;
        if ($isBlocked && $step === $reached) {
            return;
        }
        $seconds = $this->length($step);
        if ($this->blocklist->block($range, Kind::Automatic, $reason, $this->clock->now() + $seconds)) {
            $memory = $seconds + $this->settings->int('ladder_reset_days') * 86_400;
            $this->attempts->set((string) $range, 'ladder', $step, $memory);
            $this->stats->add(Metric::Blocks);
        }
    }

    /** A short block that leads to no longer one, for a visitor who may be innocent. */
    public function pause(Address $address, string $reason): void
    {
        $until = $this->clock->now() + self::PAUSE_SECONDS;
        if ($this->blocklist->block($address->subscriber(), Kind::Automatic, $reason, $until)) {
            $this->stats->add(Metric::Blocks);
        }
    }

    private function length(int $step): int
    {
        if (!$this->settings->bool('ladder_enabled')) {
            return $this->settings->int('block_hours') * 3600;
        }
        $minutes = explode(',', $this->settings->string('ladder_steps'));
        return (int) $minutes[min($step, count($minutes)) - 1] * 60;
    }
}
