<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Http\Origin;
use Repute\Net\Address;

/** One thing that a sensor saw. Enough of them from one visitor make a detection. */
final class Signal
{
    /**
     * @param array<string, int|string> $details For the log and for hooks. Never a password, code or key.
     * @param int $weight How many attempts it stands for.
     * @param int|null $threshold In place of the sensor's own, with a counter of its own. 1 acts at once.
     * @param list<int> $categories In place of the event's own.
     * @param bool $spareCrawlers Whether a verified crawler may do this without being detected.
     * @param string $userAgent Where a crawler's claim is looked for.
     */
    public function __construct(
        public readonly Event $event,
        public readonly Address $address,
        public readonly array $details = [],
        public readonly int $weight = 1,
        public readonly ?int $threshold = null,
        public readonly array $categories = [],
        public readonly bool $spareCrawlers = false,
        public readonly string $userAgent = '',
        public readonly Origin $origin = Origin::Unknown,
    ) {
    }

    /** Whether the address may belong to someone who did not mean it. */
    public function isDoubtful(): bool
    {
        return $this->origin === Origin::Unwitting && $this->event->canBeProvoked();
    }
}
