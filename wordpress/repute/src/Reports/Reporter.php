<?php

declare(strict_types=1);

namespace Repute\Reports;

use Repute\Blocks\Exemptions;
use Repute\InvalidInput;
use Repute\Net\Address;
use Repute\Sensors\Event;
use Repute\Settings\Settings;
use Repute\Storage\Database;

/** Decides what enters the queue. Nothing is sent during a visitor's request. */
final class Reporter
{
    private const HACKING = 15;

    public function __construct(
        private readonly Queue $queue,
        private readonly Settings $settings,
        private readonly Exemptions $exemptions,
        private readonly Database $database,
    ) {
    }

    /** @param list<int> $categories In place of the event's own; `repute_event_category_map` has the last word. */
    public function accuse(Address $address, string $eventType, int $count = 1, array $categories = []): bool
    {
        $isWanted = $this->settings->isCommunity() && $this->settings->bool('auto_report');
        return $isWanted && $address->isPublic() && !$this->exemptions->covers($address) && $this->enqueue(
            $address,
            ReportType::Negative,
            self::categoryIds($eventType, $categories),
            "WordPress: $eventType, count $count",
        );
    }

    /**
     * Tells the server's operator that an address is harmless. Only for an administrator's explicit action.
     *
     * @return bool False if such a report is waiting or was made recently.
     * @throws InvalidInput
     */
    public function vouch(Address $address, string $reason): bool
    {
        if (!$this->settings->isCommunity()) {
            throw new InvalidInput(__('Reports need community mode.', 'repute'));
        }
        if (!$address->isPublic()) {
            throw new InvalidInput(__('Only a public address can be reported.', 'repute'));
        }
        $this->queue->withdraw($address);
        return $this->enqueue($address, ReportType::Positive, '', $reason);
    }

    private function enqueue(Address $address, ReportType $type, string $categoryIds, string $comment): bool
    {
        $isQueued = false;
        $add = function () use ($address, $type, $categoryIds, $comment, &$isQueued): void {
            $isQueued = !$this->queue->has($address, $type, $this->settings->int('report_cooldown_hours') * 3600);
            if ($isQueued) {
                $this->queue->add($address, $type, $categoryIds, $comment);
            }
        };
        $this->database->locked("report_{$address->subscriber()}", 0, $add);
        if ($isQueued) {
            do_action('repute_report_queued', (string) $address, $categoryIds, $type->value);
        }
        return $isQueued;
    }

    /** @param list<int> $specific */
    private static function categoryIds(string $eventType, array $specific): string
    {
        $map = [];
        foreach (Event::cases() as $event) {
            $map[$event->value] = $event->categories();
        }
        $map = $specific === [] ? $map : [...$map, $eventType => $specific];
        $map = (array) apply_filters('repute_event_category_map', $map);
        $given = array_filter((array) ($map[$eventType] ?? []), is_scalar(...));
        $ids = array_filter(wp_parse_id_list(implode(',', $given)));
        return implode(',', $ids === [] ? [self::HACKING] : array_slice($ids, 0, 30));
    }
}
