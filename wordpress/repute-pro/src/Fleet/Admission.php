<?php

declare(strict_types=1);

namespace ReputePro\Fleet;

use Repute\Clock;
use Repute\Http\Visitor;
use Repute\Sensors\Attempts;
use Repute\Settings\Settings;

/** Decides whether a request is the key holder's, meant for this site and route, recent, and new. */
final class Admission
{
    private const MAX_BYTES = 512 * 1024;
    private const MAX_CALLS = 30;
    private const WINDOW_SECONDS = 300;
    private const MAX_SKEW = 300;

    public function __construct(
        private readonly Settings $settings,
        private readonly SiteName $site,
        private readonly Visitor $visitor,
        private readonly Attempts $attempts,
        private readonly Clock $clock,
    ) {
    }

    /**
     * Spends the request's id.
     *
     * @return array<array-key, mixed> What was signed.
     * @throws Refused
     */
    public function admit(string $action, string $body, string $signature): array
    {
        $this->count();
        if (strlen($body) > self::MAX_BYTES) {
            throw new Refused(413, 'too_large', __('A request may have 512 KiB at most.', 'repute-pro'));
        }
        $payload = (array) json_decode($body, true, 8);
        $this->checkSigner($payload['key'] ?? null, $body, $signature);
        $this->checkAddressee($payload, $action);
        $this->checkNovelty($payload['id'] ?? null, $payload['issued_at'] ?? null);
        return $payload;
    }

    /** By address, so that a stranger cannot use up the owner's calls. */
    private function count(): void
    {
        $caller = (string) $this->visitor->address()?->subscriber();
        if ($this->attempts->add($caller, 'fleet_call', self::WINDOW_SECONDS) > self::MAX_CALLS) {
            $message = __('Too many requests: 30 are allowed in 5 minutes.', 'repute-pro');
            throw new Refused(429, 'rate_limited', $message, [], $this->attempts->secondsLeft($caller, 'fleet_call'));
        }
    }

    private function checkSigner(mixed $key, string $body, string $signature): void
    {
        $keys = array_filter([$this->settings->string('fleet_key'), $this->settings->string('fleet_second_key')]);
        if (!is_string($key) || !in_array($key, $keys, true)) {
            throw new Refused(401, 'unknown_key', __('The request names no fleet key of this site.', 'repute-pro'));
        }
        if (!Signature::isValid($signature, $body, $key)) {
            throw new Refused(401, 'bad_signature', __('The signature does not fit the request.', 'repute-pro'));
        }
    }

    /** @param array<array-key, mixed> $payload */
    private function checkAddressee(array $payload, string $action): void
    {
        $site = $this->site->get();
        if ($site === '' || ($payload['site'] ?? null) !== $site) {
            /* translators: %s: the address of this site */
            $message = sprintf(__('The request is for another site. This one is "%s".', 'repute-pro'), $site);
            throw new Refused(403, 'wrong_site', $message);
        }
        if (($payload['action'] ?? null) !== $action) {
            throw new Refused(403, 'wrong_action', __('The request was signed for another route.', 'repute-pro'));
        }
    }

    private function checkNovelty(mixed $id, mixed $issuedAt): void
    {
        if (!is_string($id) || preg_match('/^[\da-f]{32}$/Di', $id) !== 1 || !is_int($issuedAt)) {
            $message = __('"id" must be 32 hex digits, and "issued_at" a number of seconds.', 'repute-pro');
            throw new Refused(400, 'malformed', $message);
        }
        if (abs($this->clock->now() - $issuedAt) > self::MAX_SKEW) {
            $message = __('The request\'s time is more than 5 minutes from the site\'s clock.', 'repute-pro');
            throw new Refused(403, 'stale', $message);
        }
        // Longer than a request from a clock that is ahead stays good.
        if (!$this->attempts->isFirst("fleet:$id", 'fleet_request', 3 * self::MAX_SKEW)) {
            throw new Refused(409, 'replayed', __('This request has been seen before.', 'repute-pro'));
        }
    }
}
