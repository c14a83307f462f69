<?php

declare(strict_types=1);

namespace ReputePro\Audit;

use Repute\Csv\Download;
use Repute\Http\Caching;
use Repute\Storage\Listing;
use Repute\Storage\Page;
use Repute\Storage\Where;

/** Sends the audit log as a file, oldest first and a page at a time, so that its length does not matter. */
final class Export
{
    private const NAME = 'repute-audit-log';
    private const PAGE = 2000;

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
        Caching::forbid();
        header('Content-Type: application/json; charset=utf-8');
        header('Content-Disposition: attachment; filename="' . self::NAME . '.json"');
        header('X-Content-Type-Options: nosniff');
        $member = static fn (mixed $value): mixed => is_array($value) ? (object) $value : $value;
        [$number, $separator] = [0, ''];
        echo '[';
        do {
            $listing = new Listing($search, ++$number, self::PAGE, descending: false);
            $entries = $this->trail->page($listing, $where)->items;
            foreach ($entries as $entry) {
                $object = array_combine(Entry::COLUMNS, array_map($member, $entry->export()));
                echo "$separator\n", (string) json_encode($object, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE);
                $separator = ',';
            }
        } while (count($entries) === self::PAGE);
        exit("\n]\n");
    }
}
