<?php

declare(strict_types=1);

namespace ReputePro\Group;

use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Storage\Row;
use Repute\Storage\Text;

/** What the group says of one visitor: an IPv4 address, or an IPv6 /64. */
final class Entry
{
    /** How long the server lists a report. */
    private const LIFETIME = 86_400;

    /** @param list<int> $categories */
    private function __construct(
        public readonly Range $range,
        public readonly string $reporter,
        public readonly array $categories,
        public readonly int $start,
        public readonly int $end,
    ) {
    }

    /** Null for an item that is malformed, or that names no single public address. */
    public static function parse(mixed $item): ?self
    {
        $item = (array) $item;
        $text = static fn (string $name): string => is_string($item[$name] ?? null) ? $item[$name] : '';
        $address = Address::parse($text('ip'));
        [$start, $end] = [self::time($text('start')), self::time($text('end'))];
        if ($address === null || !$address->isPublic() || $start === null || $end === null) {
            return null;
        }
        $categories = array_map(intval(...), array_filter((array) ($item['categories'] ?? []), is_int(...)));
        $reporter = Text::clean($text('reporter'), 100);
        return new self($address->subscriber(), $reporter, array_values($categories), $start, $end);
    }

    public static function fromRow(Row $row): self
    {
        return new self(
            $row->range('address'),
            $row->string('reporter'),
            array_map(intval(...), array_values(array_filter(explode(',', $row->string('categories'))))),
            $row->time('starts_at'),
            $row->time('ends_at'),
        );
    }

    /** Joins two items about one visitor, under the name of the later reporter. */
    public function merge(self $other): self
    {
        return new self(
            $this->range,
            $other->end > $this->end ? $other->reporter : $this->reporter,
            array_values(array_unique([...$this->categories, ...$other->categories])),
            min($this->start, $other->start),
            max($this->end, $other->end),
        );
    }

    /** The start is the earliest report's, and the end the latest's. */
    public function isOneReport(): bool
    {
        return $this->end - $this->start <= self::LIFETIME;
    }

    public function firstAddress(): ?Address
    {
        return Address::parse(explode('/', (string) $this->range)[0]);
    }

    private static function time(string $text): ?int
    {
        $time = preg_match('/^\d{4}-\d\d-\d\dT/', $text) === 1 ? strtotime($text) : false;
        return $time === false ? null : $time;
    }
}
