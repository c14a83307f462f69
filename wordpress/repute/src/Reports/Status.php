<?php

declare(strict_types=1);

namespace Repute\Reports;

enum Status: string
{
    case Pending = 'pending';
    case Processing = 'processing';
    case Completed = 'completed';
    case Failed = 'failed';

    public function label(): string
    {
        return match ($this) {
            self::Pending => __('Waiting', 'repute'),
            self::Processing => __('Sending', 'repute'),
            self::Completed => __('Sent', 'repute'),
            self::Failed => __('Failed', 'repute'),
        };
    }
}
