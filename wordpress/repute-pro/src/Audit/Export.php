<?php

declare(strict_types=1);

namespace ReputePro\Audit;

use Repute\Csv\Download;
use Repute\Storage\Listing;
use Repute\Storage\Page;
use Repute\Storage\Where;

/** Sends the audit log as a file. */
final class Export
{
    private const NAME = 'repute-audit-log';

    public function __construct(private readonly Trail $trail)
    {
    }

    public function csv(string $search, Where $where): never
    {
        $cell = static fn (int|string|array $value): int|string => is_array($value) ? Change::json($value) : $value;
        Download::send(
            self::NAME,
            Entry::COLUMNS,
            $search,
            fn (Listing $listing): Page => $this->trail->page($listing, $where),
            static fn (Entry $entry): array => array_map($cell, $entry->export()),
        );
    }

    public function json(string $search, Where $where): never
    {
        Download::begin(self::NAME . '.json', 'application/json');
        $member = static fn (mixed $value): mixed => is_array($value) ? (object) $value : $value;
        $fetch = fn (Listing $listing): Page => $this->trail->page($listing, $where);
        $separator = '';
        echo '[';
        foreach (Download::items($search, $fetch) as $entry) {
            $object = array_combine(Entry::COLUMNS, array_map($member, $entry->export()));
            echo "$separator\n", (string) json_encode($object, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE);
            $separator = ',';
        }
        exit("\n]\n");
    }
}
