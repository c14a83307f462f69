<?php

declare(strict_types=1);

namespace Repute\Privacy;

use Repute\Admin\View\LogCells;
use Repute\Clock;
use Repute\Hook;
use Repute\Log\Entry;
use Repute\Log\Log;
use Repute\Storage\Listing;

/** Serves WordPress's tools for exporting and erasing a person's data: the log rows about their account. */
final class PersonalData
{
    private const PAGE = 200;

    public function __construct(private readonly Log $log)
    {
    }

    #[Hook('wp_privacy_personal_data_exporters')]
    public function addExporter(mixed $exporters): mixed
    {
        $exporter = ['exporter_friendly_name' => __('Security log', 'repute'), 'callback' => $this->export(...)];
        return is_array($exporters) ? [...$exporters, 'repute' => $exporter] : $exporters;
    }

    #[Hook('wp_privacy_personal_data_erasers')]
    public function addEraser(mixed $erasers): mixed
    {
        $eraser = ['eraser_friendly_name' => __('Security log', 'repute'), 'callback' => $this->erase(...)];
        return is_array($erasers) ? [...$erasers, 'repute' => $eraser] : $erasers;
    }

    /** @return array{data: list<array<string, mixed>>, done: bool} */
    private function export(string $email, int $page = 1): array
    {
        $user = get_user_by('email', $email);
        $listing = new Listing(page: $page, perPage: self::PAGE, descending: false);
        $entries = $user === false ? [] : $this->log->page($listing, userId: $user->ID)->items;
        return ['data' => array_map(self::item(...), $entries), 'done' => count($entries) < self::PAGE];
    }

    /** @return array<string, mixed> */
    private static function item(Entry $entry): array
    {
        $facts = [
            __('Time (UTC)', 'repute') => Clock::format($entry->createdAt),
            __('Event', 'repute') => Entry::label($entry->eventType),
            __('IP address', 'repute') => $entry->address,
            ...LogCells::readable($entry),
        ];
        // WordPress lets some markup in a value through to the report.
        $pair = static fn (string $name, string $value): array => ['name' => $name, 'value' => esc_html($value)];
        return [
            'group_id' => 'repute-log',
            'group_label' => __('Security log', 'repute'),
            'item_id' => "repute-log-$entry->id",
            'data' => array_map($pair, array_keys($facts), $facts),
        ];
    }

    /** @return array{items_removed: bool, items_retained: bool, messages: list<string>, done: bool} */
    private function erase(string $email): array
    {
        $user = get_user_by('email', $email);
        $isRemoved = $user !== false && $this->log->anonymiseUser($user->ID) > 0;
        return ['items_removed' => $isRemoved, 'items_retained' => false, 'messages' => [], 'done' => true];
    }
}
