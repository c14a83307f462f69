<?php

declare(strict_types=1);

namespace Repute\Jobs;

use Closure;

final class Job
{
    /**
     * @param int $interval In seconds.
     * @param Closure(): mixed $run
     */
    public function __construct(
        public readonly string $name,
        public readonly string $label,
        public readonly int $interval,
        public readonly Closure $run,
    ) {
    }
}
