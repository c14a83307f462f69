<?php

declare(strict_types=1);

namespace Repute\Storage;

use Repute\Clock;

/** Network-wide values that may be forgotten early. Expiry is decided on reading, by our clock. */
final class Cache
{
    public function __construct(private readonly Clock $clock)
    {
    }

    /** @return array<array-key, mixed>|null */
    public function get(string $key): ?array
    {
        $entry = (array) get_site_transient("repute_$key");
        return (int) ($entry['until'] ?? 0) > $this->clock->now() ? (array) ($entry['value'] ?? []) : null;
    }

    /** @param array<array-key, mixed> $value */
    public function set(string $key, array $value, int $seconds): void
    {
        set_site_transient("repute_$key", ['until' => $this->clock->now() + $seconds, 'value' => $value], $seconds);
    }

    public function delete(string $key): void
    {
        delete_site_transient("repute_$key");
    }
}
