<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Blocks\Exemptions;
use Repute\Blocks\Ladder;
use Repute\Blocks\Whitelist;
use Repute\Log\Log;
use Repute\Reports\Reporter;
use Repute\Settings\Settings;
use Repute\Storage\DatabaseError;

/** Counts what the sensors see, and is the one place that acts on a detection. */
final class Dispatcher
{
    public function __construct(
        private readonly Settings $settings,
        private readonly Attempts $attempts,
        private readonly Whitelist $whitelist,
        private readonly Exemptions $exemptions,
        private readonly Log $log,
        private readonly Ladder $ladder,
        private readonly Reporter $reporter,
        private readonly Alerts $alerts,
    ) {
    }

    public function isOn(Event $event): bool
    {
        return $this->settings->bool("{$event->value}_enabled");
    }

    /** In seconds. */
    public function window(Event $event): int
    {
        return $this->settings->int("{$event->value}_window") * 60;
    }

    /**
     * Each multiple of the threshold is a detection of its own. So exactly one of many parallel
     * requests acts, and a visitor whose block ends within the window gets no more tries than at first.
     *
     * @return bool Whether this signal made a detection.
     */
    public function count(Signal $signal): bool
    {
        $event = $signal->event;
        if (!$this->isOn($event) || $this->whitelist->covers($signal->address)) {
            return false;
        }
        $threshold = max(1, $signal->threshold ?? $this->settings->int("{$event->value}_threshold"));
        $counter = $signal->threshold === null ? $event->value : "{$event->value}/$threshold";
        try {
            $subject = (string) $signal->address->subscriber();
            $count = $this->attempts->add($subject, $counter, $this->window($event), $signal->weight);
            return intdiv($count, $threshold) > intdiv($count - $signal->weight, $threshold)
                && $this->detect($signal, $count, $threshold);
        } catch (DatabaseError) {
            // WordPress has logged it, and a visitor must not pay for it.
            return false;
        }
    }

    private function detect(Signal $signal, int $count, int $threshold): bool
    {
        $event = $signal->event;
        $details = [...$signal->details, 'count' => $count, 'threshold' => $threshold];
        $this->log->add($event->value, $signal->address, $event->severity(), $details);
        do_action('repute_threshold_exceeded', (string) $signal->address, $event->value, $details);
        if ($this->exemptions->covers($signal->address)) {
            return true;
        }
        if ($this->blocksFor($event)) {
            $this->ladder->climb($signal->address, $event->value, intdiv($count, $threshold));
        }
        $this->reporter->accuse($signal->address, $event->value, $count, $signal->categories);
        $this->alerts->send($signal, $count);
        return true;
    }

    private function blocksFor(Event $event): bool
    {
        return $this->settings->isEnforcing() && $this->settings->bool('auto_block') && match ($event) {
            Event::DecoyHit => false,
            Event::FakeBot => $this->settings->bool('fake_bot_block'),
            default => true,
        };
    }
}
