<?php

declare(strict_types=1);

namespace Repute\Health;

/** The values are those of WordPress's Site Health. */
enum Grade: string
{
    case Critical = 'critical';
    case Recommended = 'recommended';
    case Good = 'good';
}
