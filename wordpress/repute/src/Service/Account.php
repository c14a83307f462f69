<?php

declare(strict_types=1);

namespace Repute\Service;

use Repute\Clock;
use Repute\Hook;
use Repute\Settings\Settings;
use Repute\Storage\Options;

/** What the server last said about the key. It is stored for good, so an outage changes no plan. */
final class Account
{
    public function __construct(
        private readonly Client $client,
        private readonly Settings $settings,
        private readonly Options $options,
        private readonly Clock $clock,
    ) {
    }

    public function plan(): Plan
    {
        return Plan::ofRole((string) ($this->description()['role'] ?? ''));
    }

    /** @return array<array-key, mixed> The `data` of the last good `/verify-key`: key name, limits and usage. */
    public function description(): array
    {
        return (array) ($this->options->get('account')['description'] ?? []);
    }

    public function verifiedAt(): ?int
    {
        $account = $this->options->get('account');
        return isset($account['verified_at']) ? (int) $account['verified_at'] : null;
    }

    /** While true, nothing is checked or reported. A new key or a good `refresh()` ends it. */
    public function isKeyRefused(): bool
    {
        return ($this->options->get('account')['refused'] ?? false) === true;
    }

    public function noteKeyRefused(): void
    {
        $this->store([...$this->options->get('account'), 'refused' => true]);
    }

    public function refresh(): Response
    {
        $response = $this->client->get('/verify-key');
        if ($response->isSuccess() && is_string($response->data()['role'] ?? null)) {
            $this->store(['description' => $response->data(), 'verified_at' => $this->clock->now()]);
        } elseif ($response->status === 401) {
            $this->noteKeyRefused();
        }
        return $response;
    }

    /** @param list<string> $keys */
    #[Hook('repute_settings_changed')]
    public function followSettings(array $keys): void
    {
        if (array_intersect($keys, Client::SETTINGS) === []) {
            return;
        }
        $hasKey = $this->settings->string('api_key') !== '';
        $this->store($hasKey ? [...$this->options->get('account'), 'refused' => false] : []);
        $this->refresh();
    }

    /** @param array<array-key, mixed> $account */
    private function store(array $account): void
    {
        $old = $this->plan();
        $this->options->set('account', $account);
        if ($this->plan() !== $old) {
            do_action('repute_tier_changed', $old->value, $this->plan()->value);
        }
    }
}
