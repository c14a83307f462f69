<?php

declare(strict_types=1);

namespace Repute\Shortcodes;

use Repute\Blocks\Blocklist;
use Repute\Blocks\Whitelist;
use Repute\Stats\Metric;
use Repute\Stats\Stats;
use Repute\Storage\Cache;

/** The public numbers of the current site. They are counted once in six hours, not for each visitor. */
final class Totals
{
    private const KEEP_SECONDS = 6 * 3600;

    public function __construct(
        private readonly Stats $stats,
        private readonly Blocklist $blocklist,
        private readonly Whitelist $whitelist,
        private readonly Cache $cache,
    ) {
    }

    public function of(Statistic $statistic): int
    {
        $site = get_current_blog_id();
        $totals = $this->cache->get("totals_$site");
        if ($totals === null) {
            $totals = [];
            foreach (Statistic::cases() as $each) {
                $totals[$each->value] = $this->count($each, $site);
            }
            $this->cache->set("totals_$site", $totals, self::KEEP_SECONDS);
        }
        return (int) ($totals[$statistic->value] ?? 0);
    }

    private function count(Statistic $statistic, int $site): int
    {
        return match ($statistic) {
            Statistic::Attacks30Days => $this->stats->total(Metric::ATTACKS, 30, $site),
            Statistic::AttacksTotal => $this->stats->total(Metric::ATTACKS, null, $site),
            Statistic::BlockedActive => $this->blocklist->count(),
            Statistic::WhitelistActive => $this->whitelist->count(),
            Statistic::Logins30Days => $this->stats->total([Metric::FailedLogins], 30, $site),
            Statistic::Spam30Days => $this->stats->total([Metric::Spam], 30, $site),
            Statistic::Reports30Days => $this->stats->total([Metric::ReportsSent], 30, $site),
            Statistic::ReportsTotal => $this->stats->total([Metric::ReportsSent], null, $site),
        };
    }
}
