<?php

declare(strict_types=1);

namespace Repute\Reports;

enum ReportType: string
{
    case Negative = 'negative';
    /** Vouches for an address. */
    case Positive = 'positive';
}
