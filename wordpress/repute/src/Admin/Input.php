<?php

declare(strict_types=1);

namespace Repute\Admin;

use Repute\InvalidInput;
use Repute\Storage\Listing;

/** The fields of a request, read by type. A field of another type counts as absent. */
final class Input
{
    /** @param array<array-key, mixed> $fields */
    public function __construct(public readonly array $fields)
    {
    }

    public static function current(): self
    {
        $fields = wp_unslash($_POST + $_GET);
        // See Url::path().
        $hex = $fields['s_hex'] ?? null;
        $search = is_string($hex) && preg_match('/^([\da-f]{2}){1,1000}$/D', $hex) === 1 ? hex2bin($hex) : false;
        return new self($search === false ? $fields : $fields + ['s' => $search]);
    }

    public function text(string $name, string $default = ''): string
    {
        $value = $this->fields[$name] ?? null;
        return is_string($value) ? trim($value) : $default;
    }

    public function number(string $name): int
    {
        return (int) $this->text($name);
    }

    /** @return array<array-key, mixed> */
    public function group(string $name): array
    {
        $value = $this->fields[$name] ?? null;
        return is_array($value) ? $value : [];
    }

    /**
     * @return non-empty-list<string> The ticked rows of a list, or the one whose link was followed.
     * @throws InvalidInput
     */
    public function selection(): array
    {
        $items = array_values(array_filter($this->group('items'), is_string(...)));
        return $items === [] ? throw new InvalidInput(__('Select at least one row.', 'repute')) : $items;
    }

    /** The search, page and order that WordPress's list tables put into the query. */
    public function listing(): Listing
    {
        $isDescending = $this->text('order') !== 'asc';
        return new Listing($this->text('s'), max(1, $this->number('paged')), 25, $this->text('orderby'), $isDescending);
    }
}
