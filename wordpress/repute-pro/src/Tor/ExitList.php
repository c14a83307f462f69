<?php

declare(strict_types=1);

namespace ReputePro\Tor;

use Repute\Clock;
use Repute\Hook;
use Repute\Jobs\Job;
use Repute\Jobs\Scheduler;
use Repute\Net\Address;
use Repute\Service\Client;
use Repute\Settings\Settings;
use Repute\Storage\Options;
use ReputePro\ServerList;
use RuntimeException;

/** The site's copy of the server's Tor exits. Only a login reads it. */
final class ExitList
{
    private const JOB = 'refresh_tor_exits';
    private const OPTION = 'tor_exits';

    /** Addresses change hands, so a list that the server has not confirmed for this long names nobody. */
    private const MAX_AGE = 7 * 86_400;

    public function __construct(
        private readonly Settings $settings,
        private readonly Client $client,
        private readonly Options $options,
        private readonly Scheduler $scheduler,
        private readonly Clock $clock,
    ) {
    }

    public function contains(Address $address): bool
    {
        $stored = $this->isOn() ? $this->options->get(self::OPTION) : [];
        return (int) ($stored['confirmed_at'] ?? 0) + self::MAX_AGE > $this->clock->now()
            && in_array((string) $address, (array) ($stored['addresses'] ?? []), true);
    }

    /**
     * @param list<Job> $jobs
     * @return list<Job>
     */
    #[Hook('repute_scheduled_tasks')]
    public function addJob(array $jobs): array
    {
        $job = new Job(self::JOB, __('Fetch the Tor exits', 'repute-pro'), 12 * 3600, $this->refresh(...));
        return $this->isOn() ? [...$jobs, $job] : $jobs;
    }

    /** @param list<string> $keys */
    #[Hook('repute_settings_changed')]
    public function followSettings(array $keys): void
    {
        if (array_intersect($keys, ['tor_enabled', ...Client::SETTINGS]) !== []) {
            $this->options->delete(self::OPTION);
            $this->scheduler->run(self::JOB);
        }
    }

    private function isOn(): bool
    {
        return $this->settings->isCommunity() && $this->settings->bool('tor_enabled');
    }

    /** @throws RuntimeException For the health page to show. */
    private function refresh(): void
    {
        $stored = $this->options->get(self::OPTION);
        $list = ServerList::fetch($this->client, '/tor-exits', 'tor', (string) ($stored['etag'] ?? ''));
        if ($list !== null) {
            $canonical = static fn (mixed $item): string => is_string($item) ? (string) Address::parse($item) : '';
            $stored = ['etag' => $list->etag, 'addresses' => array_filter(array_map($canonical, $list->items))];
        }
        $this->options->set(self::OPTION, [...$stored, 'confirmed_at' => $this->clock->now()]);
        if (($stored['addresses'] ?? []) === []) {
            throw new RuntimeException(__('The server knows no Tor exits. Its operator imports them.', 'repute-pro'));
        }
    }
}
