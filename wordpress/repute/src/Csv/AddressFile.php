<?php

declare(strict_types=1);

namespace Repute\Csv;

use Repute\InvalidInput;
use Repute\Net\Range;

/** A file of addresses, each with an optional note and end: a CSV with or without a header, or a plain list. */
final class AddressFile
{
    public const MAX_BYTES = 2 * 1024 * 1024;
    public const MAX_ROWS = 10_000;

    /** Names of columns, in small letters and without anything between their words. */
    private const COLUMNS = [
        'address' => ['address', 'ip', 'ipaddress', 'addressorrange', 'range', 'cidr', 'network', 'srcip', 'dstip'],
        'note' => ['note', 'notes', 'reason', 'comment', 'description'],
        'end' => ['expiresat', 'expires', 'expiry', 'until', 'blockeduntil', 'end', 'ends'],
    ];

    /** Columns of an export that an import has no use for. */
    private const EXPORTED = ['kind', 'createdat', ''];

    /** @var list<string> Headings that mean nothing here. */
    public readonly array $unknownColumns;

    /** @var array<string, int> */
    private readonly array $positions;

    /** @var array<int, list<string>|null> */
    private readonly array $rows;

    private readonly int $width;

    /** @throws InvalidInput If the file as a whole cannot be used. */
    public function __construct(string $bytes)
    {
        if (strlen($bytes) > self::MAX_BYTES) {
            throw self::tooLarge();
        }
        $records = (new Reader($bytes))->records(self::isHeaderOrEntry(...), self::MAX_ROWS + 100);
        $first = array_key_first(array_filter($records, self::isHeaderOrEntry(...)))
            ?? throw new InvalidInput(__('The file has no column "address", and no line starts with one.', 'repute'));
        $header = Range::parse($records[$first][0] ?? '') === null ? $records[$first] : null;
        $isBelow = static fn (int $line): bool => $header === null || $line > $first;
        $this->rows = array_filter($records, $isBelow, ARRAY_FILTER_USE_KEY);
        if (count($this->rows) > self::MAX_ROWS) {
            throw self::tooLarge();
        }
        $header ??= array_keys(self::COLUMNS);
        $known = array_merge(self::EXPORTED, ...array_values(self::COLUMNS));
        $isUnknown = static fn (string $heading): bool => !in_array(self::name($heading), $known, true);
        $this->unknownColumns = array_values(array_filter($header, $isUnknown));
        $this->positions = self::positions($header);
        $this->width = count($header);
    }

    /** @return list<int> The lines on which rows start. */
    public function lines(): array
    {
        return array_keys($this->rows);
    }

    /**
     * @return array{string, string, ?int} The address as written, the note and the end.
     * @throws InvalidInput
     */
    public function row(int $line): array
    {
        $cells = $this->rows[$line] ?? throw new InvalidInput(__('A quotation mark is out of place.', 'repute'));
        if (implode('', array_slice($cells, $this->width)) !== '') {
            throw new InvalidInput(__('There are more cells than columns. Put text with commas in quotes.', 'repute'));
        }
        $cell = fn (string $column): string => $cells[$this->positions[$column] ?? -1] ?? '';
        return [$cell('address'), $cell('note'), Date::parse($cell('end'))];
    }

    public static function tooLarge(): InvalidInput
    {
        /* translators: 1: a size, 2: a number of rows */
        $message = __('A file has at most %1$s and %2$s rows. Split it.', 'repute');
        $size = (string) size_format(min(self::MAX_BYTES, wp_max_upload_size()));
        return new InvalidInput(sprintf($message, $size, number_format_i18n(self::MAX_ROWS)));
    }

    /** @param list<string>|null $cells */
    private static function isHeaderOrEntry(?array $cells): bool
    {
        return Range::parse($cells[0] ?? '') !== null
            || array_intersect(array_map(self::name(...), $cells ?? []), self::COLUMNS['address']) !== [];
    }

    /**
     * @param list<string> $header
     * @return array<string, int>
     */
    private static function positions(array $header): array
    {
        $positions = [];
        foreach (self::COLUMNS as $column => $names) {
            $found = array_keys(array_intersect(array_map(self::name(...), $header), $names));
            if (count($found) > 1) {
                /* translators: 1: name of a column, 2: name of another */
                $message = __('The columns "%1$s" and "%2$s" mean the same. Remove one.', 'repute');
                throw new InvalidInput(sprintf($message, $header[$found[0]], $header[$found[1]]));
            }
            $positions[$column] = $found[0] ?? -1;
        }
        return $positions;
    }

    private static function name(string $heading): string
    {
        return (string) preg_replace('/\(.*\)|[\s_*:.-]/', '', strtolower($heading));
    }
}
