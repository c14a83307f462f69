<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Clock;
use WP_Session_Tokens;
use WP_User;

/** Who may get a session in this request, and when a session's owner last proved who they are. */
final class Sessions
{
    private const PROVED_AT = 'repute_proved_at';
    private const RECENT_SECONDS = 900;

    /** @var array<int, true> */
    private array $cleared = [];

    public function __construct(private readonly Clock $clock)
    {
    }

    /** @param bool $hasProved Whether the user has just shown all they have, and not merely a cookie. */
    public function clear(WP_User $user, bool $hasProved): void
    {
        $this->cleared[$user->ID] = true;
        if ($hasProved) {
            $stamp = fn (array $session, mixed $id): array
                => (int) $id === $user->ID ? [...$session, self::PROVED_AT => $this->clock->now()] : $session;
            add_filter('attach_session_information', $stamp, 10, 2);
        }
    }

    public function isCleared(int $userId): bool
    {
        return isset($this->cleared[$userId]);
    }

    /** By either cookie itself: the current user is whatever any plugin has made it. */
    public function isSignedIn(int $userId): bool
    {
        return wp_validate_auth_cookie('', 'logged_in') === $userId || wp_validate_auth_cookie() === $userId;
    }

    public function hasProvedRecently(WP_User $user): bool
    {
        $session = WP_Session_Tokens::get_instance($user->ID)->get(wp_get_session_token());
        return (int) ($session[self::PROVED_AT] ?? 0) > $this->clock->now() - self::RECENT_SECONDS;
    }

    public function noteProof(WP_User $user): void
    {
        $tokens = WP_Session_Tokens::get_instance($user->ID);
        $session = $tokens->get(wp_get_session_token());
        if ($session !== null) {
            $tokens->update(wp_get_session_token(), [...$session, self::PROVED_AT => $this->clock->now()]);
        }
    }

    /** WordPress ends all of them if the current session is not this user's. */
    public function endOthers(WP_User $user): void
    {
        WP_Session_Tokens::get_instance($user->ID)->destroy_others(wp_get_session_token());
    }
}
