<?php

declare(strict_types=1);

namespace ReputePro\Group;

use Repute\Hook;
use Repute\Net\Address;
use Repute\Sensors\Attempts;

/** Tells this site's word from the group's, so that its own report does not turn a short block into a day's. */
final class OwnReports
{
    /** Outlasts the entry of a report that waited in the queue. */
    private const SECONDS = 25 * 3600;
    private const TYPE = 'group_own_report';

    public function __construct(private readonly Attempts $attempts)
    {
    }

    #[Hook('repute_report_queued')]
    public function note(string $ip, string $categoryIds, string $type): void
    {
        $range = Address::parse($ip)?->subscriber();
        if ($range !== null && $type === 'negative') {
            $this->attempts->set("reported:$range", self::TYPE, 1, self::SECONDS);
        }
    }

    /** Whether the entry rests on nothing but this site's report. */
    public function explain(Entry $entry): bool
    {
        return $entry->isOneReport() && $this->attempts->get("reported:$entry->range", self::TYPE) > 0;
    }
}
