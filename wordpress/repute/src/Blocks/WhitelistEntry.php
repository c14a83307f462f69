<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Net\Range;
use Repute\Storage\Row;

final class WhitelistEntry
{
    /** @param int|null $until Null for good. */
    public function __construct(
        public readonly int $id,
        public readonly Range $range,
        public readonly string $note,
        public readonly int $createdAt,
        public readonly ?int $until,
    ) {
    }

    public static function fromRow(Row $row): self
    {
        return new self(
            $row->int('id'),
            $row->range('address'),
            $row->string('note'),
            $row->time('created_at'),
            $row->optionalTime('expires_at'),
        );
    }
}
