<?php

declare(strict_types=1);

namespace Repute\Stats;

/** The value is a column of the `stats` table. */
enum Metric: string
{
    case FailedLogins = 'failed_logins';
    case Spam = 'spam';
    case XmlRpcAbuse = 'xmlrpc_abuse';
    case ReputationBlocks = 'reputation_blocks';
    case FirewallHits = 'firewall_hits';
    case Blocks = 'blocks';
    case ReportsSent = 'reports_sent';

    /** What the public counters call attacks. */
    public const ATTACKS = [self::FailedLogins, self::Spam, self::XmlRpcAbuse, self::ReputationBlocks];
}
