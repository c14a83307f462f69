<?php

declare(strict_types=1);

namespace ReputePro\Audit;

use Repute\Clock;
use Repute\Storage\Row;

/** A row of the audit log. All its text may come from users: escape it. */
final class Entry
{
    /** The names of what `export()` gives. */
    public const COLUMNS = [
        'id', 'created_at', 'site_id', 'event_type', 'actor_id', 'actor', 'address',
        'object_type', 'object_id', 'object', 'old_value', 'new_value',
    ];

    private function __construct(
        public readonly int $id,
        public readonly int $createdAt,
        public readonly int $siteId,
        public readonly string $eventType,
        public readonly int $actorId,
        public readonly string $actor,
        public readonly string $address,
        public readonly string $objectType,
        public readonly int $objectId,
        public readonly string $object,
        public readonly Change $change,
    ) {
    }

    public static function fromRow(Row $row): self
    {
        /** @var array{array<string, string>, array<string, string>} $values */
        $values = [$row->json('old_value'), $row->json('new_value')];
        return new self(
            $row->int('id'),
            $row->time('created_at'),
            $row->int('site_id'),
            $row->string('event_type'),
            $row->int('actor_id'),
            $row->string('actor'),
            $row->string('address'),
            $row->string('object_type'),
            $row->int('object_id'),
            $row->string('object'),
            new Change($values[0], $values[1]),
        );
    }

    public function label(): string
    {
        return Event::tryFrom($this->eventType)?->label() ?? $this->eventType;
    }

    /** @return list<int|string|array<string, string>> */
    public function export(): array
    {
        return [
            $this->id, Clock::format($this->createdAt), $this->siteId, $this->eventType,
            $this->actorId, $this->actor, $this->address,
            $this->objectType, $this->objectId, $this->object, $this->change->old, $this->change->new,
        ];
    }
}
