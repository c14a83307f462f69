<?php

declare(strict_types=1);

namespace Repute\Reports;

use Repute\Storage\Row;

final class Report
{
    /** @param string $categoryIds With commas. */
    public function __construct(
        public readonly int $id,
        public readonly int $siteId,
        public readonly string $address,
        public readonly ReportType $type,
        public readonly string $categoryIds,
        public readonly string $comment,
        public readonly Status $status,
        public readonly int $tries,
        public readonly string $lastError,
        public readonly int $createdAt,
    ) {
    }

    public static function fromRow(Row $row): self
    {
        return new self(
            $row->int('id'),
            $row->int('site_id'),
            $row->string('address'),
            ReportType::from($row->string('report_type')),
            $row->string('category_ids'),
            $row->string('comment'),
            Status::tryFrom($row->string('status')) ?? Status::Failed,
            $row->int('tries'),
            $row->string('last_error'),
            $row->time('created_at'),
        );
    }
}
