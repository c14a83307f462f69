<?php

declare(strict_types=1);

namespace Repute\Health;

use Repute\Admin\Url;
use Repute\Clock;
use Repute\Guard\Setup;
use Repute\Http\Visitor;
use Repute\Jobs\Scheduler;
use Repute\Reports\Queue;
use Repute\Service\Account;
use Repute\Settings\Settings;
use Repute\Storage\Migrator;

/** What can go wrong without anyone noticing. No check calls out, so all are cheap enough for the dashboard. */
final class Checks
{
    /** WP-Cron runs only when someone visits, so a job on a quiet site is often a little late. */
    private const LATE_SECONDS = 3600;
    private const QUEUE_SECONDS = 86_400;

    public function __construct(
        private readonly Settings $settings,
        private readonly Visitor $visitor,
        private readonly Scheduler $scheduler,
        private readonly Account $account,
        private readonly Queue $queue,
        private readonly Migrator $migrator,
        private readonly Setup $guard,
        private readonly Clock $clock,
    ) {
    }

    /** @return array<string, Check> By id. Those that do not apply are left out. */
    public function all(): array
    {
        return array_filter([
            'tables' => $this->tables(),
            'proxy' => $this->proxy(),
            'key' => $this->key(),
            'enforcing' => $this->enforcing(),
            'guard' => $this->guard(),
            'cron' => $this->cron(),
            'queue' => $this->backlog(),
        ]);
    }

    /** @return array<string, Check> */
    public function problems(): array
    {
        return array_filter($this->all(), static fn (Check $check): bool => $check->grade !== Grade::Good);
    }

    private function tables(): Check
    {
        $missing = $this->migrator->missingTables();
        return $missing === [] ? new Check(
            Grade::Good,
            __('Repute\'s tables are in place', 'repute'),
            /* translators: %d: a version number */
            sprintf(__('Their version is %d.', 'repute'), $this->migrator->version()),
        ) : new Check(
            Grade::Critical,
            __('Some of Repute\'s tables are missing', 'repute'),
            /* translators: %s: names of tables */
            sprintf(__('What they hold is not recorded or enforced: %s.', 'repute'), implode(', ', $missing)),
            Url::action('repair', page: 'repute-health'),
            __('Create the tables', 'repute'),
        );
    }

    private function proxy(): ?Check
    {
        $address = $this->visitor->address();
        if ($address === null) {
            return null;
        }
        /* translators: %s: an address */
        $seen = sprintf(__('Your request seems to come from %s.', 'repute'), $address);
        if (!$this->visitor->isBehindUnknownProxy()) {
            return new Check(Grade::Good, __('Repute sees each visitor\'s own address', 'repute'), $seen);
        }
        return new Check(
            // A public address may also be that of a proxy on the administrator's own side.
            $address->isPublic() ? Grade::Recommended : Grade::Critical,
            __('Repute sees a proxy in place of your visitors', 'repute'),
            "$seen " . __('Until the proxy and its header are named, all visitors count as one.', 'repute'),
            Url::of('repute-settings'),
            __('Name the proxy', 'repute'),
        );
    }

    private function key(): ?Check
    {
        $verifiedAt = $this->account->verifiedAt();
        [$grade, $title, $text] = match (true) {
            $this->account->isKeyRefused() => [
                Grade::Critical,
                __('The Repute server refuses the key', 'repute'),
                __('No address is checked or reported. The site\'s own protection goes on.', 'repute'),
            ],
            $verifiedAt === null || $verifiedAt < $this->clock->now() - 86_400 => [
                Grade::Recommended,
                __('The Repute server has not confirmed the key today', 'repute'),
                __('While it cannot be reached, visitors get in unchecked and reports wait.', 'repute'),
            ],
            default => [
                Grade::Good,
                __('The Repute server accepts the key', 'repute'),
                /* translators: %s: name of a plan */
                sprintf(__('Its plan is %s.', 'repute'), $this->account->plan()->name),
            ],
        };
        return $this->settings->isCommunity()
            ? new Check($grade, $title, $text, Url::of('repute-setup'), __('Test the connection', 'repute'))
            : null;
    }

    private function enforcing(): ?Check
    {
        return $this->settings->isEnforcing() ? null : new Check(
            Grade::Recommended,
            __('Repute is in report-only mode', 'repute'),
            __('Attacks are logged, and nobody is refused.', 'repute'),
            Url::of('repute-settings'),
            __('Open the settings', 'repute'),
        );
    }

    /** PHP loads the guard ahead of every request or of none, so the current one tells. */
    private function guard(): ?Check
    {
        if (!$this->settings->bool('guard_enabled') || PHP_SAPI === 'cli') {
            return null;
        }
        return $this->guard->isLoaded() ? new Check(
            Grade::Good,
            __('Repute\'s guard runs before WordPress', 'repute'),
            __('It was loaded ahead of this page.', 'repute'),
        ) : new Check(
            Grade::Recommended,
            __('Repute\'s guard is switched on, but PHP does not load it', 'repute'),
            __('Blocks and the firewall still apply once WordPress has started.', 'repute'),
            Url::of('repute-guard'),
            __('Set up the guard', 'repute'),
        );
    }

    /** Jobs are booked on the main site, and another site of a network cannot see them. */
    private function cron(): ?Check
    {
        if (!is_main_site()) {
            return null;
        }
        $late = $failed = [];
        foreach ($this->scheduler->jobs() as $name => $job) {
            if (($this->scheduler->nextRun($name) ?? PHP_INT_MAX) < $this->clock->now() - self::LATE_SECONDS) {
                $late[] = $job->label;
            }
            if ($this->scheduler->lastError($name) !== '') {
                $failed[] = "$job->label: {$this->scheduler->lastError($name)}";
            }
        }
        [$title, $text] = match (true) {
            $late !== [] => [
                __('Repute\'s background jobs are late', 'repute'),
                __('Blocks still end on time, but reports wait. Have your host call wp-cron.php regularly.', 'repute'),
            ],
            $failed !== [] => [__('A background job of Repute failed', 'repute'), implode(' ', $failed)],
            default => [
                __('Repute\'s background jobs are on time', 'repute'),
                __('None is more than an hour late.', 'repute'),
            ],
        };
        return new Check($late === [] && $failed === [] ? Grade::Good : Grade::Recommended, $title, $text);
    }

    private function backlog(): ?Check
    {
        $isStuck = ($this->queue->waitingSince() ?? PHP_INT_MAX) < $this->clock->now() - self::QUEUE_SECONDS;
        return !$isStuck || !$this->settings->isCommunity() ? null : new Check(
            Grade::Recommended,
            __('Reports have been waiting for over a day', 'repute'),
            __('After seven days they are dropped.', 'repute'),
            Url::of('repute-queue'),
            __('Open the queue', 'repute'),
        );
    }
}
