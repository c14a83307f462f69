<?php

declare(strict_types=1);

namespace Repute\Shortcodes;

/** What a shortcode can show. All are totals, and name nobody. */
enum Statistic: string
{
    case Attacks30Days = 'attacks_30d';
    case AttacksTotal = 'attacks_total';
    case BlockedActive = 'blocked_active';
    case WhitelistActive = 'whitelist_active';
    case Logins30Days = 'logins_30d';
    case Spam30Days = 'spam_30d';
    case Reports30Days = 'api_reports_30d';
    case ReportsTotal = 'reports_total';

    /** The words that follow the number. */
    public function label(int $count): string
    {
        return match ($this) {
            self::Attacks30Days => _n('attack stopped in 30 days', 'attacks stopped in 30 days', $count, 'repute'),
            self::AttacksTotal => _n('attack stopped', 'attacks stopped', $count, 'repute'),
            self::BlockedActive => _n('address blocked', 'addresses blocked', $count, 'repute'),
            self::WhitelistActive => _n('trusted address', 'trusted addresses', $count, 'repute'),
            self::Logins30Days => _n('failed login in 30 days', 'failed logins in 30 days', $count, 'repute'),
            self::Spam30Days => _n('spam message in 30 days', 'spam messages in 30 days', $count, 'repute'),
            self::Reports30Days => _n('report shared in 30 days', 'reports shared in 30 days', $count, 'repute'),
            self::ReportsTotal => _n('report shared', 'reports shared', $count, 'repute'),
        };
    }
}
