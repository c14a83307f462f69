<?php

declare(strict_types=1);

namespace Repute\Privacy;

use Repute\Hook;

/** A module that serves WordPress's tools for exporting and erasing a person's data. */
abstract class Source
{
    protected const PAGE = 200;

    #[Hook('wp_privacy_personal_data_exporters')]
    public function addExporter(mixed $exporters): mixed
    {
        $ours = ['exporter_friendly_name' => $this->title(), 'callback' => $this->exportPage(...)];
        return [...(array) $exporters, $this->id() => $ours];
    }

    #[Hook('wp_privacy_personal_data_erasers')]
    public function addEraser(mixed $erasers): mixed
    {
        $ours = ['eraser_friendly_name' => $this->title(), 'callback' => $this->erase(...)];
        return [...(array) $erasers, $this->id() => $ours];
    }

    abstract protected function id(): string;

    abstract protected function title(): string;

    /** @return array<int, list<array{name: string, value: string}>> Up to `PAGE` records, by id. */
    abstract protected function export(string $email, int $page): array;

    /** @return array<string, mixed> As `erased()` makes it. */
    abstract protected function erase(string $email): array;

    /** @return array{name: string, value: string} */
    protected static function field(string $name, string $value): array
    {
        // WordPress lets some markup in a value through to the report.
        return ['name' => $name, 'value' => esc_html($value)];
    }

    /**
     * @param string|null $retained What stays, and why.
     * @return array<string, mixed>
     */
    protected static function erased(bool $isRemoved, ?string $retained = null): array
    {
        return [
            'items_removed' => $isRemoved,
            'items_retained' => $retained !== null,
            'messages' => $retained === null ? [] : [$retained],
            'done' => true,
        ];
    }

    /** @return array{data: list<array<string, mixed>>, done: bool} */
    private function exportPage(string $email, int $page = 1): array
    {
        $group = ['group_id' => $this->id(), 'group_label' => $this->title()];
        $items = [];
        foreach ($this->export($email, $page) as $id => $fields) {
            $items[] = [...$group, 'item_id' => "{$this->id()}-$id", 'data' => $fields];
        }
        return ['data' => $items, 'done' => count($items) < self::PAGE];
    }
}
