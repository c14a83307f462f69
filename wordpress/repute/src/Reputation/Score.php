<?php

declare(strict_types=1);

namespace Repute\Reputation;

/** What the server says about an address. */
final class Score
{
    public function __construct(
        public readonly int $confidence,
        public readonly bool $isWhitelisted,
        public readonly ?string $country,
    ) {
    }

    /** @param array<array-key, mixed> $data */
    public static function fromData(array $data): ?self
    {
        $confidence = $data['abuseConfidencePercentage'] ?? null;
        $country = is_string($data['countryCode'] ?? null) ? $data['countryCode'] : null;
        return is_int($confidence) ? new self($confidence, ($data['isWhitelisted'] ?? false) === true, $country) : null;
    }

    public function reaches(int $threshold): bool
    {
        return !$this->isWhitelisted && $this->confidence >= $threshold;
    }
}
