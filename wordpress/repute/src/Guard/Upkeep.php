<?php

declare(strict_types=1);

namespace Repute\Guard;

use Repute\Api;
use Repute\Hook;
use Repute\Jobs\Job;
use Repute\Net\Range;
use Repute\Settings\Settings;
use RuntimeException;

/** Keeps the guard current. Changes are published once, at the end of the request that made them. */
final class Upkeep
{
    /** @var array<int, int> */
    private array $changedShards = [];
    private bool $isDue = false;
    private bool $isStopped = false;

    public function __construct(private readonly Settings $settings, private readonly Api $api)
    {
    }

    #[Hook('repute_ip_blocked')]
    #[Hook('repute_ip_unblocked')]
    public function noteBlock(string $range): void
    {
        $shard = Folder::shardOf((string) Range::parse($range)?->bucket());
        $this->changedShards[$shard] = $shard;
        $this->noteChange();
    }

    #[Hook('repute_activated')]
    #[Hook('repute_whitelist_changed')]
    #[Hook('repute_waf_exceptions_changed')]
    #[Hook('permalink_structure_changed')]
    #[Hook('activated_plugin')]
    #[Hook('deactivated_plugin')]
    public function noteChange(): void
    {
        if (!$this->isDue && $this->settings->bool('guard_enabled')) {
            $this->isDue = true;
            // After WordPress's own `shutdown`, on which sensors still block.
            register_shutdown_function($this->publish(...));
        }
    }

    /** At once, so that the screen that switches the guard on can go on to prove it. */
    #[Hook('repute_settings_changed')]
    public function publish(): void
    {
        try {
            $publisher = $this->api->get(Publisher::class);
            $this->isStopped ? $publisher->disarm() : $publisher->publish(array_values($this->changedShards));
        } catch (RuntimeException $error) {
            // The job meets the same error, and the health page shows it.
            error_log("Repute could not update the guard: {$error->getMessage()}");
        }
    }

    #[Hook('repute_deactivated')]
    #[Hook('repute_uninstall')]
    public function stop(): void
    {
        $this->isStopped = true;
        $this->publish();
    }

    /**
     * @param list<Job> $jobs
     * @return list<Job>
     */
    #[Hook('repute_scheduled_tasks')]
    public function addJobs(array $jobs): array
    {
        return !$this->settings->bool('guard_enabled') ? $jobs : [
            ...$jobs,
            new Job('sync_guard', __('Exchange news with the guard', 'repute'), 60, $this->sync(...)),
            new Job('rebuild_guard', __('Rewrite the guard\'s blocks', 'repute'), 3600, $this->rebuild(...)),
        ];
    }

    /** Publishing also catches what no hook announces: an update, or a filter that now answers otherwise. */
    private function sync(): void
    {
        $this->api->get(Publisher::class)->publish([]);
        $this->api->get(Importer::class)->import();
    }

    /** A request may die between lifting a block and telling the guard, or a database be restored. */
    private function rebuild(): void
    {
        $this->api->get(Publisher::class)->publish();
    }
}
