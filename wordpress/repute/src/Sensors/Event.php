<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Log\Severity;

/** What a sensor can detect. The value is the `$event_type` of hooks and the prefix of its settings. */
enum Event: string
{
    case FailedLogin = 'failed_login';
    case PasswordSpray = 'password_spray';
    case AppPasswordAbuse = 'app_password_abuse';
    case SecondFactorGuessing = '2fa_brute_force';
    case XmlRpcAbuse = 'xmlrpc_abuse';
    case RestAbuse = 'rest_abuse';
    case UserEnumeration = 'user_enumeration';
    case Scan = 'scan_404';
    case DecoyHit = 'decoy_hit';
    case FirewallHit = 'waf_hit';
    case CommentSpam = 'comment_spam';
    case FormSpam = 'form_spam';
    case RegistrationAbuse = 'registration_abuse';
    case HiddenLoginProbe = 'hidden_login_probe';
    case FakeBot = 'fake_bot';

    public function label(): string
    {
        return match ($this) {
            self::FailedLogin => __('Failed logins', 'repute'),
            self::PasswordSpray => __('Logins under many names', 'repute'),
            self::AppPasswordAbuse => __('Wrong application passwords', 'repute'),
            self::SecondFactorGuessing => __('Wrong second-factor codes', 'repute'),
            self::XmlRpcAbuse => __('XML-RPC abuse', 'repute'),
            self::RestAbuse => __('REST API bursts', 'repute'),
            self::UserEnumeration => __('Looking for user names', 'repute'),
            self::Scan => __('Scanning for files', 'repute'),
            self::DecoyHit => __('Decoy requests', 'repute'),
            self::FirewallHit => __('Firewall hits', 'repute'),
            self::CommentSpam => __('Comment spam', 'repute'),
            self::FormSpam => __('Form spam', 'repute'),
            self::RegistrationAbuse => __('Mass sign-ups', 'repute'),
            self::HiddenLoginProbe => __('Looking for the hidden login', 'repute'),
            self::FakeBot => __('Fake crawlers', 'repute'),
        };
    }

    /** @return list<int> The server's threat categories, most specific first. */
    public function categories(): array
    {
        return match ($this) {
            self::FailedLogin, self::PasswordSpray, self::SecondFactorGuessing => [31, 18],
            self::AppPasswordAbuse => [31, 34],
            self::XmlRpcAbuse => [33],
            self::RestAbuse => [34],
            self::UserEnumeration => [55],
            self::Scan => [57, 56, 58],
            self::DecoyHit => [58, 21],
            self::FirewallHit => [21],
            self::CommentSpam => [39, 12],
            self::FormSpam => [40],
            self::RegistrationAbuse => [41],
            self::HiddenLoginProbe => [32],
            self::FakeBot => [49, 19],
        };
    }

    /** Whether a link or an image on any other site can make an innocent browser do this. */
    public function canBeProvoked(): bool
    {
        return match ($this) {
            self::RestAbuse, self::UserEnumeration, self::Scan, self::DecoyHit, self::FirewallHit, self::FormSpam,
            self::HiddenLoginProbe => true,
            default => false,
        };
    }

    public function severity(): Severity
    {
        return match ($this) {
            self::SecondFactorGuessing => Severity::Critical,
            self::FailedLogin, self::PasswordSpray, self::AppPasswordAbuse, self::FirewallHit, self::DecoyHit
                => Severity::High,
            default => Severity::Medium,
        };
    }
}
