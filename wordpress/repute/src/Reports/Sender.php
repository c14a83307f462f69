<?php

declare(strict_types=1);

namespace Repute\Reports;

use Repute\Blocks\Exemptions;
use Repute\Clock;
use Repute\Net\Address;
use Repute\Service\Client;
use Repute\Service\Pauses;
use Repute\Service\Response;
use Repute\Settings\Settings;
use Repute\Stats\Metric;
use Repute\Stats\Stats;

/** Works off the queue, in a job. */
final class Sender
{
    /** The waits after the first and second failure. The third is the last. */
    private const WAITS = [900, 4 * 3600];
    private const BUDGET_SECONDS = 45;

    public function __construct(
        private readonly Queue $queue,
        private readonly Client $client,
        private readonly Pauses $pauses,
        private readonly Exemptions $exemptions,
        private readonly Settings $settings,
        private readonly Stats $stats,
        private readonly Clock $clock,
    ) {
    }

    public function send(): void
    {
        $end = $this->clock->now() + self::BUDGET_SECONDS;
        while ($this->settings->isCommunity() && $this->pauses->allows(Pauses::REPORTS) && $this->clock->now() < $end) {
            $report = $this->queue->claim();
            if ($report === null) {
                return;
            }
            if ($this->isPardoned($report)) {
                $this->queue->remove($report->id);
            } else {
                $this->settle($report, $this->post($report));
            }
        }
    }

    /** The owner may have whitelisted the address, or named it as a proxy, while the report waited. */
    private function isPardoned(Report $report): bool
    {
        $address = Address::parse($report->address);
        return $report->type === ReportType::Negative && $address !== null && $this->exemptions->covers($address);
    }

    private function post(Report $report): Response
    {
        return $report->type === ReportType::Positive
            ? $this->client->postForm('/whitelist', ['ipAddress' => $report->address, 'reason' => $report->comment])
            : $this->client->postForm('/report', [
                'ip' => $report->address,
                'categories' => $report->categoryIds,
                'comment' => $report->comment,
                'timestamp' => gmdate('Y-m-d\TH:i:s\Z', $report->createdAt),
            ]);
    }

    private function settle(Report $report, Response $response): void
    {
        $this->pauses->heed(Pauses::REPORTS, $response);
        $tries = $report->tries + 1;
        if ($response->isSuccess()) {
            $this->queue->settle($report, Status::Completed, $tries);
            $this->stats->add(Metric::ReportsSent, siteId: $report->siteId);
        } elseif (in_array($response->status, [401, 429], true)) {
            // Not the report's fault, so it costs no try.
            $this->queue->settle($report, Status::Pending, $report->tries, $response->message());
        } else {
            $isRejected = intdiv($response->status, 100) === 4 && $response->status !== 408;
            $wait = $isRejected ? null : self::WAITS[$report->tries] ?? null;
            $status = $wait === null ? Status::Failed : Status::Pending;
            $this->queue->settle($report, $status, $tries, $response->message(), $wait ?? 0);
        }
    }
}
