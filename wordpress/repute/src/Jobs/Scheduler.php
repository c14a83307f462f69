<?php

declare(strict_types=1);

namespace Repute\Jobs;

use Repute\Clock;
use Repute\Filtered;
use Repute\Hook;
use Repute\Plugin;
use Repute\Storage\Database;
use Repute\Storage\Options;
use RuntimeException;
use Throwable;

/** Runs jobs through WP-Cron, on the main site only. Nothing that protects the site waits for one. */
final class Scheduler
{
    private const HOOK = 'repute_run_task';

    public function __construct(
        private readonly Options $options,
        private readonly Database $database,
        private readonly Clock $clock,
    ) {
    }

    /** @return array<string, Job> */
    public function jobs(): array
    {
        return array_column(Filtered::objects('repute_scheduled_tasks', Job::class), null, 'name');
    }

    #[Hook('wp_loaded')]
    public static function rescheduleDuringCron(): void
    {
        if (wp_doing_cron()) {
            Plugin::api()->get(self::class)->schedule();
        }
    }

    /** Also brings back jobs that were lost. */
    #[Hook('repute_activated')]
    #[Hook('admin_init')]
    public function schedule(): void
    {
        foreach (is_main_site() ? $this->jobs() : [] as $job) {
            if ($this->nextRun($job->name) === null) {
                wp_schedule_single_event($this->clock->now() + 60, self::HOOK, [$job->name]);
            }
        }
    }

    #[Hook('repute_deactivated')]
    public function unschedule(): void
    {
        wp_unschedule_hook(self::HOOK);
    }

    /** The next run is booked first, so that a job that dies does not end the series. */
    #[Hook(self::HOOK)]
    public function runScheduled(string $name): void
    {
        $job = $this->jobs()[$name] ?? null;
        if ($job !== null && is_main_site()) {
            wp_clear_scheduled_hook(self::HOOK, [$name]);
            wp_schedule_single_event($this->clock->now() + $job->interval, self::HOOK, [$name]);
            $this->run($name);
        }
    }

    /** @return bool False if the job is unknown, is running already, or failed. */
    public function run(string $name): bool
    {
        $job = $this->jobs()[$name] ?? null;
        return $job !== null
            && $this->database->locked("job_$name", 0, fn () => $this->runAndRecord($job))
            && $this->lastError($name) === '';
    }

    public function nextRun(string $name): ?int
    {
        $time = wp_next_scheduled(self::HOOK, [$name]);
        return $time === false ? null : $time;
    }

    public function lastRun(string $name): ?int
    {
        $record = $this->options->get("job_$name");
        return isset($record['time']) ? (int) $record['time'] : null;
    }

    /** Empty if the last run went well. */
    public function lastError(string $name): string
    {
        return (string) ($this->options->get("job_$name")['error'] ?? '');
    }

    private function runAndRecord(Job $job): void
    {
        $error = '';
        try {
            ($job->run)();
        } catch (Throwable $failure) {
            // A job throws a plain RuntimeException to tell the owner something. Any other is a fault.
            $isAdvice = $failure::class === RuntimeException::class && $failure->getMessage() !== '';
            $error = ($isAdvice ? '' : $failure::class . ': ') . $failure->getMessage();
            error_log("Repute's job {$job->name} failed: $error");
        }
        $this->options->set("job_{$job->name}", ['time' => $this->clock->now(), 'error' => $error]);
    }
}
