<?php

declare(strict_types=1);

namespace ReputePro\Group;

use Repute\Clock;
use Repute\Storage\Database;
use Repute\Storage\Listing;
use Repute\Storage\Page;
use Repute\Storage\Row;
use Repute\Storage\Text;
use Repute\Storage\Where;

/** The site's copy of the group list. */
final class Entries
{
    /** Of a longer list, those that end last are kept. */
    private const LIMIT = 10_000;

    public function __construct(
        private readonly Database $database,
        private readonly Batches $batches,
        private readonly Clock $clock,
    ) {
    }

    /** @return array<string, Entry> Those that have not ended, by range. */
    public function current(): array
    {
        $entries = [];
        $rows = $this->database->rows('SELECT * FROM {group_entries} WHERE ends_at > ?', [$this->clock->datetime()]);
        foreach ($rows as $row) {
            $entries[$row->string('address')] = Entry::fromRow($row);
        }
        return $entries;
    }

    /** @return Page<Entry> */
    public function page(Listing $listing): Page
    {
        $where = (new Where('ends_at > ?', [$this->clock->datetime()]))
            ->search($listing->search, 'address', 'reporter');
        $sortable = ['ends_at', 'starts_at', 'address', 'reporter'];
        return $this->database->page('group_entries', $where, $listing, $sortable, Entry::fromRow(...));
    }

    /** @param list<mixed> $items As the server gives them. */
    public function replace(array $items): void
    {
        $entries = self::parse($items);
        $stored = array_map(
            static fn (Row $row): string => $row->string('address'),
            $this->database->rows('SELECT address FROM {group_entries}'),
        );
        foreach (array_chunk(array_diff($stored, array_keys($entries)), 500) as $gone) {
            $this->database->execute('DELETE FROM {group_entries} WHERE address IN (?)', [$gone]);
        }
        $present = $this->current();
        $this->batches->each($entries, function (Entry $entry) use ($present): void {
            [$range, $columns] = [(string) $entry->range, self::columns($entry)];
            if (!isset($present[$range]) || self::columns($present[$range]) !== $columns) {
                $this->database->insert('group_entries', ['address' => $range, ...$columns], array_keys($columns));
            }
        });
    }

    /**
     * @param list<mixed> $items
     * @return array<string, Entry> By range.
     */
    private static function parse(array $items): array
    {
        $entries = [];
        foreach ($items as $item) {
            $entry = Entry::parse($item);
            if ($entry !== null) {
                $range = (string) $entry->range;
                $entries[$range] = isset($entries[$range]) ? $entries[$range]->merge($entry) : $entry;
            }
        }
        uasort($entries, static fn (Entry $one, Entry $other): int => $other->end <=> $one->end);
        return array_slice($entries, 0, self::LIMIT);
    }

    /** @return array<string, string> */
    private static function columns(Entry $entry): array
    {
        return [
            'reporter' => $entry->reporter,
            'categories' => Text::clean(implode(',', $entry->categories), 255),
            'starts_at' => Clock::format($entry->start),
            'ends_at' => Clock::format($entry->end),
        ];
    }
}
