<?php

declare(strict_types=1);

namespace Repute\Settings;

use Closure;
use Repute\InvalidInput;
use Repute\Net\Range;

/**
 * Everything that a screen, a command or a remote caller needs to show and check one setting.
 *
 * @psalm-type Value = bool|int|string|list<string>
 */
final class Setting
{
    private const MAX_TEXT = 2000;
    private const MAX_ITEMS = 1000;

    /**
     * @param Value $default
     * @param array<string, string> $choices Labels by value.
     * @param (Closure(string): ?string)|null $check Says what is wrong with a text, or with an item of a list.
     * @param bool $remote Whether anyone but the site's own administrator may read and change it.
     */
    public function __construct(
        public readonly string $key,
        public readonly string $section,
        public readonly Type $type,
        public readonly bool|int|string|array $default,
        public readonly string $label,
        public readonly string $help = '',
        public readonly int $min = 1,
        public readonly int $max = 100_000,
        public readonly array $choices = [],
        public readonly ?Closure $check = null,
        public readonly bool $remote = true,
    ) {
    }

    /**
     * Takes the value as a form, a command line or JSON gives it.
     *
     * @return Value
     * @throws InvalidInput
     */
    public function parse(mixed $input): bool|int|string|array
    {
        return match (true) {
            $this->type === Type::Boolean => $this->boolean($input),
            $this->type === Type::Integer => $this->integer($input),
            $this->type->isList() => $this->items($input),
            default => $this->text($input),
        };
    }

    private function boolean(mixed $input): bool
    {
        return filter_var($input ?? [], FILTER_VALIDATE_BOOLEAN, FILTER_NULL_ON_FAILURE)
            ?? throw new InvalidInput(__('Must be on or off.', 'repute'));
    }

    private function integer(mixed $input): int
    {
        $number = is_bool($input) ? false : filter_var($input, FILTER_VALIDATE_INT);
        if ($number === false || $number < $this->min || $number > $this->max) {
            /* translators: 1: lowest value, 2: highest value */
            $message = __('Must be a whole number from %1$d to %2$d.', 'repute');
            throw new InvalidInput(sprintf($message, $this->min, $this->max));
        }
        return $number;
    }

    /** @return list<string> */
    private function items(mixed $input): array
    {
        $items = is_string($input) ? preg_split('/[\r\n,]+/', $input) : $input;
        if (!is_array($items) || count($items) > self::MAX_ITEMS) {
            /* translators: %d: number of entries */
            throw new InvalidInput(sprintf(__('Must be a list of at most %d entries.', 'repute'), self::MAX_ITEMS));
        }
        $isFilled = static fn (mixed $item): bool => !is_string($item) || trim($item) !== '';
        return array_values(array_unique(array_map($this->text(...), array_filter($items, $isFilled))));
    }

    private function text(mixed $input): string
    {
        $text = is_string($input) || is_int($input) ? trim((string) $input) : null;
        if ($text === null || strlen($text) > self::MAX_TEXT || preg_match('/^[^\x00-\x1f]*$/Du', $text) !== 1) {
            /* translators: %d: number of bytes */
            throw new InvalidInput(sprintf(__('Must be one line of text, up to %d bytes.', 'repute'), self::MAX_TEXT));
        }
        $problem = $this->problemWithType($text) ?? ($this->check === null ? null : ($this->check)($text));
        if ($problem !== null) {
            throw new InvalidInput($problem);
        }
        return $this->type === Type::Ranges ? (string) Range::parse($text) : $text;
    }

    private function problemWithType(string $text): ?string
    {
        return match ($this->type) {
            Type::Choice, Type::Choices => isset($this->choices[$text]) ? null : sprintf(
                /* translators: 1: the value given, 2: the allowed values */
                __('"%1$s" is not one of: %2$s.', 'repute'),
                $text,
                implode(', ', array_keys($this->choices)),
            ),
            Type::Ranges => Range::parse($text) !== null
                ? null
                /* translators: %s: the value given */
                : sprintf(__('"%s" is not an IP address or a CIDR range.', 'repute'), $text),
            Type::Url => $text === '' || preg_match('~^https?://[^\s/?#@]+(/[^\s?#]*)?$~iD', $text) === 1
                ? null
                : __('Must be an address that starts with https:// or http://, without a query.', 'repute'),
            default => null,
        };
    }
}
