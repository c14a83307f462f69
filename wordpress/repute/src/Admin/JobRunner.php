<?php

declare(strict_types=1);

namespace Repute\Admin;

use Repute\InvalidInput;
use Repute\Jobs\Scheduler;
use Repute\Reports\Queue;
use Repute\Reports\Status;
use Repute\Settings\Settings;

/** Runs a job because a person asked for it, and says how it went. */
final class JobRunner
{
    public const QUEUE_JOB = 'send_reports';

    public function __construct(
        private readonly Scheduler $scheduler,
        private readonly Queue $queue,
        private readonly Settings $settings,
    ) {
    }

    /** @throws InvalidInput */
    public function run(string $name): string
    {
        $job = $this->scheduler->jobs()[$name] ?? throw new InvalidInput(__('There is no such job.', 'repute'));
        if (!$this->scheduler->run($name)) {
            $error = $this->scheduler->lastError($name);
            throw new InvalidInput("$job->label: " . ($error === '' ? __('It is running already.', 'repute') : $error));
        }
        /* translators: %s: name of a job */
        return sprintf(__('Done: %s.', 'repute'), $job->label);
    }

    /** @throws InvalidInput */
    public function sendReports(): string
    {
        if (!$this->settings->isCommunity()) {
            throw new InvalidInput(__('Reports need community mode.', 'repute'));
        }
        $before = $this->queue->count(Status::Completed);
        $this->run(self::QUEUE_JOB);
        return sprintf(
            /* translators: 1, 2, 3: numbers of reports */
            __('Sent: %1$d. Waiting: %2$d. Failed: %3$d.', 'repute'),
            $this->queue->count(Status::Completed) - $before,
            $this->queue->count(Status::Pending),
            $this->queue->count(Status::Failed),
        );
    }
}
