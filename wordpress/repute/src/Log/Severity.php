<?php

declare(strict_types=1);

namespace Repute\Log;

enum Severity: string
{
    case Low = 'low';
    case Medium = 'medium';
    case High = 'high';
    case Critical = 'critical';

    public function label(): string
    {
        return match ($this) {
            self::Low => __('Low', 'repute'),
            self::Medium => __('Medium', 'repute'),
            self::High => __('High', 'repute'),
            self::Critical => __('Critical', 'repute'),
        };
    }
}
