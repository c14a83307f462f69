<?php

declare(strict_types=1);

namespace Repute\Csv;

use Closure;
use Repute\Http\Caching;
use Repute\Storage\Listing;
use Repute\Storage\Page;

/** Sends a list as a file, a page at a time, so that its length does not matter. */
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
        self::begin("$name.csv", 'text/csv');
        // Without the byte order mark, Excel does not read UTF-8.
        echo "\u{FEFF}", self::line($header);
        foreach (self::items($search, $fetch) as $item) {
            echo self::line($cells($item));
        }
        exit;
    }

    public static function begin(string $file, string $type): void
    {
        Caching::forbid();
        header("Content-Type: $type; charset=utf-8");
        header("Content-Disposition: attachment; filename=\"$file\"");
        header('X-Content-Type-Options: nosniff');
    }

    /**
     * Oldest first: rows that arrive meanwhile then shift no page.
     *
     * @template T
     * @param Closure(Listing): Page<T> $fetch
     * @return iterable<T>
     */
    public static function items(string $search, Closure $fetch): iterable
    {
        $number = 0;
        do {
            $items = $fetch(new Listing($search, ++$number, self::PAGE, descending: false))->items;
            yield from $items;
        } while (count($items) === self::PAGE);
    }

    /** @param list<string|int|null> $cells */
    private static function line(array $cells): string
    {
        $quote = static fn (string|int|null $cell): string
            => '"' . str_replace('"', '""', Formula::disarm((string) $cell)) . '"';
        return implode(',', array_map($quote, $cells)) . "\r\n";
    }
}
