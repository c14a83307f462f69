<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Net\Range;
use Repute\Storage\Row;

final class Block
{
    /** @param int|null $until Null for a permanent block. */
    public function __construct(
        public readonly int $id,
        public readonly Range $range,
        public readonly Kind $kind,
        public readonly string $reason,
        public readonly int $createdAt,
        public readonly ?int $until,
    ) {
    }

    public static function fromRow(Row $row): self
    {
        return new self(
            $row->int('id'),
            $row->range('address'),
            Kind::tryFrom($row->string('kind')) ?? Kind::Automatic,
            $row->string('reason'),
            $row->time('created_at'),
            $row->optionalTime('blocked_until'),
        );
    }
}
