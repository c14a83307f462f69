<?php

declare(strict_types=1);

namespace Repute\Reputation;

use Repute\Net\Address;
use Repute\Service\Client;
use Repute\Service\Pauses;
use Repute\Settings\Sections\Community;
use Repute\Settings\Settings;
use Repute\Storage\Cache;

/** Asks the server about addresses, and remembers its answers. */
final class Scores
{
    /** After a failure, so that a server that hangs delays one login a minute, not all of them. */
    private const OUTAGE_SECONDS = 60;

    private const KEPT = ['abuseConfidencePercentage', 'isWhitelisted', 'countryCode'];

    public function __construct(
        private readonly Client $client,
        private readonly Pauses $pauses,
        private readonly Cache $cache,
        private readonly Settings $settings,
    ) {
    }

    public function threshold(): int
    {
        $floor = (int) apply_filters('repute_reputation_threshold_floor', Community::CONFIDENCE_FLOOR);
        return max($this->settings->int('confidence_threshold'), Community::CONFIDENCE_FLOOR, $floor);
    }

    /** Asks nobody. */
    public function remembered(Address $address): ?Score
    {
        return $this->settings->isCommunity() ? Score::fromData($this->cache->get(self::key($address)) ?? []) : null;
    }

    /** Null if there is no telling: in local mode, for a private address, in an outage, or with the quota spent. */
    public function of(Address $address): ?Score
    {
        if (!$this->settings->isCommunity() || !$address->isPublic()) {
            return null;
        }
        return $this->remembered($address) ?? ($this->pauses->allows(Pauses::CHECKS) ? $this->ask($address) : null);
    }

    private function ask(Address $address): ?Score
    {
        $response = $this->client->get('/check', ['ip' => (string) $address], $this->settings->int('check_timeout'));
        $score = $response->isSuccess() ? Score::fromData($response->data()) : null;
        if ($score === null) {
            $this->pauses->pause(Pauses::CHECKS, self::OUTAGE_SECONDS);
            $this->pauses->heed(Pauses::CHECKS, $response);
            return null;
        }
        $hours = $this->settings->int($score->reaches($this->threshold()) ? 'cache_hit_hours' : 'cache_clean_hours');
        $this->cache->set(self::key($address), wp_array_slice_assoc($response->data(), self::KEPT), $hours * 3600);
        return $score;
    }

    private static function key(Address $address): string
    {
        return 'score_' . wp_hash((string) $address);
    }
}
