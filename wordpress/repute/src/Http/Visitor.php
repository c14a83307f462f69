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
        'CF-Connecting-IP', 'True-Client-IP', 'X-Forwarded-For', 'Forwarded', 'X-Real-IP',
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

    /**
     * True when all visitors seem to share the address of a proxy: it is one that the settings name, or a
     * header that is not believed names someone else. Anyone can send one, so this is for advice alone.
     */
    public function isBehindUnknownProxy(): bool
    {
        $address = $this->address();
        if ($address === null || $this->proxies()->trusts($address)) {
            return $address !== null;
        }
        foreach (self::FORWARDING_HEADERS as $header) {
            $named = (new Proxies($header, ['0.0.0.0/0', '::/0']))->client($_SERVER) ?? $address;
            // An office's own proxy names a private address, and is the visitor as far as the site goes.
            $isTelling = $named->isPublic() || !$address->isPublic();
            if ($isTelling && !$named->equals($address) && !$this->proxies()->trusts($named)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a valid login cookie belongs to someone who may edit content. */
    public function isEditor(): bool
    {
        $user = wp_validate_auth_cookie('', 'logged_in');
        return $user !== false && user_can($user, 'edit_posts');
    }
}
