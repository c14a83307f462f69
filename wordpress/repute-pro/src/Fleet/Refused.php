<?php

declare(strict_types=1);

namespace ReputePro\Fleet;

use RuntimeException;

final class Refused extends RuntimeException
{
    /**
     * @param string $reason The error's code, after `repute_fleet_`.
     * @param array<string, string> $errors What is wrong, by setting.
     */
    public function __construct(
        public readonly int $status,
        public readonly string $reason,
        string $message,
        public readonly array $errors = [],
        public readonly int $retryAfter = 0,
    ) {
        parent::__construct($message);
    }
}
