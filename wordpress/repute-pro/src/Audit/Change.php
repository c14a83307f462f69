<?php

declare(strict_types=1);

namespace ReputePro\Audit;

use Repute\Storage\Text;

/** The fields of an object before and after an event, as text. A field that stayed the same is left out. */
final class Change
{
    private const MAX_LENGTH = 1000;

    /**
     * @param array<string, string> $old
     * @param array<string, string> $new
     */
    public function __construct(public readonly array $old = [], public readonly array $new = [])
    {
    }

    /**
     * @param array<string, mixed> $old
     * @param array<string, mixed> $new
     * @param list<string> $secret The fields of which only the fact of a change is kept.
     */
    public static function between(array $old, array $new, array $secret = []): self
    {
        [$old, $new] = [array_map(self::text(...), $old), array_map(self::text(...), $new)];
        $sides = [[], []];
        foreach ([array_diff_assoc($old, $new), array_diff_assoc($new, $old)] as $side => $fields) {
            foreach ($fields as $name => $text) {
                $isHidden = $text !== '' && in_array($name, $secret, true);
                $sides[$side][$name] = $isHidden ? '***' : Text::clean($text, self::MAX_LENGTH);
            }
        }
        return new self($sides[0], $sides[1]);
    }

    public function isEmpty(): bool
    {
        return $this->old === [] && $this->new === [];
    }

    /** @return array<string, string> A line for each field, by its name. */
    public function describe(): array
    {
        $visible = static fn (string $text): string => $text === '' ? '""' : $text;
        $lines = [];
        foreach (array_keys($this->old + $this->new) as $name) {
            $sides = array_filter([$this->old[$name] ?? null, $this->new[$name] ?? null], is_string(...));
            $lines[$name] = implode(' → ', array_map($visible, $sides));
        }
        return $lines;
    }

    /** @param array<array-key, mixed> $fields */
    public static function json(array $fields): string
    {
        return (string) json_encode((object) $fields, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE);
    }

    private static function text(mixed $value): string
    {
        $isPlainList = is_array($value) && array_is_list($value) && array_filter($value, is_string(...)) === $value;
        /** @var list<string> $items */
        $items = $isPlainList ? $value : [];
        return match (true) {
            $isPlainList => implode(', ', $items),
            is_bool($value) => $value ? '1' : '0',
            is_scalar($value), $value === null => (string) $value,
            default => (string) wp_json_encode($value, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE),
        };
    }
}
