<?php

declare(strict_types=1);

namespace Repute\Http;

use Repute\Net\Address;
use Repute\Net\Proxies;
use Repute\Settings\Settings;

/** Who sent the current request. */
final class Visitor
{
    private const FORWARDING_HEADERS = [
        'HTTP_X_FORWARDED_FOR', 'HTTP_FORWARDED', 'HTTP_X_REAL_IP', 'HTTP_CF_CONNECTING_IP', 'HTTP_TRUE_CLIENT_IP',
    ];

    public function __construct(private readonly Settings $settings)
    {
    }

    /** Null on the command line, and where the web server names no peer. */
    public function address(): ?Address
    {
        return PHP_SAPI === 'cli' ? null : $this->proxies()->client($_SERVER);
    }

    public function proxies(): Proxies
    {
        return new Proxies($this->settings->string('proxy_header'), $this->settings->list('trusted_proxies'));
    }

    public function userAgent(): string
    {
        return stripslashes($_SERVER['HTTP_USER_AGENT'] ?? '');
    }

    /** True when all visitors seem to share the address of a proxy that the settings do not name. */
    public function isBehindUnknownProxy(): bool
    {
        return $this->address()?->isPublic() === false
            && array_intersect(self::FORWARDING_HEADERS, array_keys($_SERVER)) !== [];
    }

    /** Whether a valid login cookie belongs to someone who may edit content. */
    public function isEditor(): bool
    {
        $user = wp_validate_auth_cookie('', 'logged_in');
        return $user !== false && user_can($user, 'edit_posts');
    }
}
