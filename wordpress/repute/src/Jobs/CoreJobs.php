<?php

declare(strict_types=1);

namespace Repute\Jobs;

use Repute\Api;
use Repute\Blocks\Blocklist;
use Repute\Blocks\OwnAddress;
use Repute\Blocks\Whitelist;
use Repute\Hook;
use Repute\Log\Log;
use Repute\Reports\Queue;
use Repute\Reports\Sender;
use Repute\Sensors\Attempts;
use Repute\Service\Account;
use Repute\TwoFactor\TrustedDevices;

/** The plugin's own jobs. Their services are built when they run, not whenever the jobs are listed. */
final class CoreJobs
{
    public function __construct(private readonly Api $api)
    {
    }

    /**
     * @param list<Job> $jobs
     * @return list<Job>
     */
    #[Hook('repute_scheduled_tasks', 0)]
    public function add(array $jobs): array
    {
        return [
            ...$jobs,
            new Job('send_reports', __('Send reports', 'repute'), 900, $this->sendReports(...)),
            new Job('find_own_address', __('Find the site\'s own address', 'repute'), 86_400, $this->findSelf(...)),
            new Job('refresh_plan', __('Refresh the plan', 'repute'), 6 * 3600, $this->refreshPlan(...)),
            new Job('clean_up', __('Delete and anonymise old data', 'repute'), 86_400, $this->cleanUp(...)),
        ];
    }

    private function sendReports(): void
    {
        $this->api->get(Sender::class)->send();
    }

    private function findSelf(): void
    {
        $this->api->get(OwnAddress::class)->learn();
    }

    private function refreshPlan(): void
    {
        $this->api->get(Account::class)->refresh();
    }

    private function cleanUp(): void
    {
        $this->api->get(Log::class)->purge();
        $this->api->get(Blocklist::class)->purge();
        $this->api->get(Whitelist::class)->purge();
        $this->api->get(Attempts::class)->purge();
        $this->api->get(Queue::class)->purge();
        $this->api->get(TrustedDevices::class)->purge();
    }
}
