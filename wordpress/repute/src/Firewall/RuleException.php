<?php

declare(strict_types=1);

namespace Repute\Firewall;

use Repute\Storage\Row;

/** Lets matches through. An empty part stands for any rule, group or path; a path that ends in `$` is whole. */
final class RuleException
{
    public function __construct(
        public readonly int $id,
        public readonly string $ruleId,
        public readonly string $group,
        public readonly string $pathPrefix,
        public readonly string $note,
        public readonly int $createdAt,
    ) {
    }

    public static function fromRow(Row $row): self
    {
        return new self(
            $row->int('id'),
            $row->string('rule_id'),
            $row->string('rule_group'),
            $row->string('path_prefix'),
            $row->string('note'),
            $row->time('created_at'),
        );
    }
}
