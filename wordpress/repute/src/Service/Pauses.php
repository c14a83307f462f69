<?php

declare(strict_types=1);

namespace Repute\Service;

use Repute\Clock;
use Repute\Hook;
use Repute\Storage\Options;

/** The times until which the server is left alone. Checks and reports have quotas, and so pauses, of their own. */
final class Pauses
{
    public const CHECKS = 'checks';
    public const REPORTS = 'reports';

    private const DEFAULT_SECONDS = 900;

    public function __construct(
        private readonly Options $options,
        private readonly Account $account,
        private readonly Clock $clock,
    ) {
    }

    /** Null if calls of that kind may be made. */
    public function until(string $kind): ?int
    {
        $until = (int) ($this->options->get("pause_$kind")['until'] ?? 0);
        return $until > $this->clock->now() ? $until : null;
    }

    public function allows(string $kind): bool
    {
        return $this->until($kind) === null && !$this->account->isKeyRefused();
    }

    public function pause(string $kind, int $seconds): void
    {
        $this->options->set("pause_$kind", ['until' => $this->clock->now() + $seconds]);
    }

    /** Heeds what an answer says about the key and its quota. */
    public function heed(string $kind, Response $response): void
    {
        $hasRetryAfter = $response->status === 503 && isset($response->headers['retry-after']);
        if ($response->status === 401) {
            $this->account->noteKeyRefused();
        } elseif ($response->status === 429 || $hasRetryAfter) {
            $this->pause($kind, $response->retryAfter($this->clock->now(), self::DEFAULT_SECONDS));
        }
    }

    /**
     * Another server or key has other quotas.
     *
     * @param list<string> $keys
     */
    #[Hook('repute_settings_changed')]
    public function followSettings(array $keys): void
    {
        if (array_intersect($keys, ['service_url', 'api_key']) !== []) {
            $this->options->delete('pause_' . self::CHECKS);
            $this->options->delete('pause_' . self::REPORTS);
        }
    }
}
