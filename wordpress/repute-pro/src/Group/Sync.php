<?php

declare(strict_types=1);

namespace ReputePro\Group;

use Closure;
use Repute\Api;
use Repute\Hook;
use Repute\Jobs\Job;
use Repute\Net\Range;
use Repute\Service\Client;
use Repute\Settings\Settings;
use Repute\Storage\Database;
use Repute\Storage\Options;
use ReputePro\ServerList;
use RuntimeException;

/** Follows the list that the keys of one account share. During an outage, blocks run to their ends. */
final class Sync
{
    public const JOB = 'sync_group';
    public const INTERVAL = 900;

    /** The server no longer gives this key the list. */
    private const EXPELLED = [401, 402, 403];
    private const LOCK_WAIT = 30;

    private bool $isMirroring = false;

    public function __construct(
        private readonly Settings $settings,
        private readonly Client $client,
        private readonly Entries $entries,
        private readonly Waivers $waivers,
        private readonly Options $options,
        private readonly Database $database,
        private readonly Api $api,
    ) {
    }

    public function isOn(): bool
    {
        return $this->settings->isCommunity() && $this->settings->bool('group_enabled');
    }

    /**
     * @param list<Job> $jobs
     * @return list<Job>
     */
    #[Hook('repute_scheduled_tasks')]
    public function addJob(array $jobs): array
    {
        $run = fn () => $this->mirrorAfter($this->fetch(...));
        $job = new Job(self::JOB, __('Fetch the group list', 'repute-pro'), self::INTERVAL, $run);
        return $this->isOn() ? [...$jobs, $job] : $jobs;
    }

    /** @param list<string> $keys */
    #[Hook('repute_settings_changed')]
    public function followSettings(array $keys): void
    {
        if (array_intersect($keys, ['group_enabled', ...Client::SETTINGS]) !== []) {
            $this->leave();
        }
    }

    /** Also when Repute goes, since the add-on may go next and could then lift nothing. */
    #[Hook('repute_deactivated')]
    public function leave(): void
    {
        $this->mirrorAfter($this->forget(...));
    }

    #[Hook('repute_ip_unblocked')]
    public function respectUnblocking(string $text): void
    {
        $range = $this->isMirroring ? null : Range::parse($text);
        if ($range !== null) {
            $this->waivers->grant($range);
        }
    }

    /** @param Closure(): void $change */
    private function mirrorAfter(Closure $change): void
    {
        $this->database->locked('group', self::LOCK_WAIT, function () use ($change): void {
            try {
                $change();
            } finally {
                // Even without news, the whitelist may have changed or a block of the site's own have ended.
                $this->isMirroring = true;
                $this->api->get(Mirror::class)->update();
                $this->isMirroring = false;
            }
        });
    }

    /** @throws RuntimeException */
    private function fetch(): void
    {
        // The key may have changed while this request waited for the lock.
        $this->settings->reload();
        $etag = (string) ($this->options->fresh('group_list')['etag'] ?? '');
        try {
            $list = $this->isOn() ? ServerList::fetch($this->client, '/group-list', 'group', $etag) : null;
        } catch (RuntimeException $failure) {
            if (in_array($failure->getCode(), self::EXPELLED, true)) {
                $this->forget();
            }
            throw $failure;
        }
        if ($list !== null) {
            $this->entries->replace($list->items);
            $this->options->set('group_list', ['etag' => $list->etag]);
        }
    }

    private function forget(): void
    {
        $this->options->delete('group_list');
        $this->entries->replace([]);
    }
}
