<?php

declare(strict_types=1);

namespace Repute\Http;

use Repute\Net\Address;
use Repute\Net\Proxies;
use Repute\Settings\Settings;

/** Who sent the current request. */
final class Visitor
{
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
        return $address !== null
            && ($this->proxies()->trusts($address) || $this->proxies()->namesAnother($address, $_SERVER));
    }

    /** An editor's open tab goes on sending drafts after the session has ended. */
    public function origin(): Origin
    {
        $hasCookie = isset($_COOKIE[(string) constant('LOGGED_IN_COOKIE')]);
        $hasLapsed = $hasCookie && wp_validate_auth_cookie('', 'logged_in') === false;
        return $hasLapsed ? Origin::Unwitting : Origin::of($_SERVER);
    }

    /** Whether a valid login cookie belongs to someone who may edit content. */
    public function isEditor(): bool
    {
        $user = wp_validate_auth_cookie('', 'logged_in');
        return $user !== false && user_can($user, 'edit_posts');
    }
}
