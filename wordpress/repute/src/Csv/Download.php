<?php

declare(strict_types=1);

namespace Repute\Csv;

use Closure;
use Repute\Http\Caching;
use Repute\Storage\Listing;
use Repute\Storage\Page;

/** Sends a list as a CSV file, a page at a time, so that its length does not matter. */
final class Download
{
    private const PAGE = 2000;

    /**
     * @template T
     * @param list<string> $header
     * @param Closure(Listing): Page<T> $fetch
     * @param Closure(T): list<string|int|null> $cells
     */
    public static function send(string $name, array $header, string $search, Closure $fetch, Closure $cells): never
    {
        Caching::forbid();
        header('Content-Type: text/csv; charset=utf-8');
        header("Content-Disposition: attachment; filename=\"$name.csv\"");
        header('X-Content-Type-Options: nosniff');
        // Without the byte order mark, Excel does not read UTF-8.
        echo "\u{FEFF}", self::line($header);
        $number = 0;
        do {
            // Oldest first: rows that arrive meanwhile then shift no page.
            $items = $fetch(new Listing($search, ++$number, self::PAGE, descending: false))->items;
            foreach ($items as $item) {
                echo self::line($cells($item));
            }
        } while (count($items) === self::PAGE);
        exit;
    }

    /** @param list<string|int|null> $cells */
    private static function line(array $cells): string
    {
        $quote = static fn (string|int|null $cell): string
            => '"' . str_replace('"', '""', Formula::disarm((string) $cell)) . '"';
        return implode(',', array_map($quote, $cells)) . "\r\n";
    }
}
