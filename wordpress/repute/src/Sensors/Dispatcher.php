<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Blocks\Exemptions;
use Repute\Blocks\Ladder;
use Repute\Blocks\Whitelist;
use Repute\Crawlers\Standing;
use Repute\Crawlers\Verifier;
use Repute\Http\Visitor;
use Repute\Log\Log;
use Repute\Reports\Reporter;
use Repute\Settings\Settings;
use Repute\Storage\DatabaseError;

/** Counts what the sensors see, and is the one place that acts on a detection. */
final class Dispatcher
{
    /** How many more doubtful signals it takes. A script that only poses as a misled browser soon has them. */
    private const BENEFIT_OF_DOUBT = 20;

    public function __construct(
        private readonly Settings $settings,
        private readonly Visitor $visitor,
        private readonly Attempts $attempts,
        private readonly Whitelist $whitelist,
        private readonly Exemptions $exemptions,
        private readonly Verifier $crawlers,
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
     * Counts a signal from the current visitor, if there is one. See Signal for the parameters.
     *
     * @param array<string, int|string> $details
     * @param list<int> $categories
     */
    public function countVisitor(
        Event $event,
        array $details = [],
        int $weight = 1,
        ?int $threshold = null,
        array $categories = [],
        bool $spareCrawlers = false,
    ): bool {
        $address = wp_doing_cron() ? null : $this->visitor->address();
        [$agent, $origin] = [$this->visitor->userAgent(), $this->visitor->origin()];
        return $address !== null && $this->count(
            new Signal($event, $address, $details, $weight, $threshold, $categories, $spareCrawlers, $agent, $origin),
        );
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
        if (!$this->isOn($event) || $this->isEditors($signal) || $this->whitelist->covers($signal->address)) {
            return false;
        }
        $threshold = max(1, $signal->threshold ?? $this->settings->int("{$event->value}_threshold"));
        $counter = $signal->threshold === null ? $event->value : "{$event->value}/$threshold";
        if ($signal->isDoubtful()) {
            [$counter, $threshold] = ["$counter/doubtful", $threshold + self::BENEFIT_OF_DOUBT];
        }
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

    /** Editors try odd things on their own site. */
    private function isEditors(Signal $signal): bool
    {
        return $signal->event->canBeProvoked()
            && $signal->address->equals($this->visitor->address())
            && $this->visitor->isEditor();
    }

    private function detect(Signal $signal, int $count, int $threshold): bool
    {
        $event = $signal->event;
        $crawler = $this->crawlers->verify($signal->address, $signal->userAgent);
        if ($crawler === Standing::Confirmed && $signal->spareCrawlers) {
            return false;
        }
        $details = [...$signal->details, 'count' => $count, 'threshold' => $threshold];
        $this->log->add($event->value, $signal->address, $event->severity(), $details);
        do_action('repute_threshold_exceeded', (string) $signal->address, $event->value, $details);
        $isLoggedOnly = $event === Event::FakeBot && !$this->settings->bool('fake_bot_block');
        if (!$isLoggedOnly && $crawler !== Standing::Confirmed && !$this->exemptions->covers($signal->address)) {
            $this->act($signal, $count, intdiv($count, $threshold));
        }
        if ($crawler === Standing::Fake && $event !== Event::FakeBot) {
            $this->count(new Signal(Event::FakeBot, $signal->address));
        }
        return true;
    }

    private function act(Signal $signal, int $count, int $burst): void
    {
        $mayBlock = $this->settings->isEnforcing() && $this->settings->bool('auto_block');
        if ($mayBlock && $signal->event !== Event::DecoyHit) {
            $signal->isDoubtful()
                ? $this->ladder->pause($signal->address, $signal->event->value)
                : $this->ladder->climb($signal->address, $signal->event->value, $burst);
        }
        if (!$signal->isDoubtful()) {
            $this->reporter->accuse($signal->address, $signal->event->value, $count, $signal->categories);
        }
        $this->alerts->send($signal, $count);
    }
}
