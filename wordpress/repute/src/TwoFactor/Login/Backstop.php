<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Login;

use Repute\Api;
use Repute\Hook;
use Repute\TwoFactor\Policy;
use Repute\TwoFactor\Sessions;
use WP_Session_Tokens;
use WP_User;

/**
 * Catches code that checks a password or a reset link and then sets the cookie itself, past `authenticate`.
 * A session made without any password, as by single sign-on or user switching, is not its business.
 */
final class Backstop
{
    private const ANYONE = 0;

    /** @var list<int|string> User ids, or password hashes where the caller named no user. */
    private array $shown = [];

    /** Whose cookie came with the request. It is read early, since a new password voids it. */
    private int|false|null $signedIn = null;

    public function __construct(private readonly Sessions $sessions, private readonly Api $api)
    {
    }

    #[Hook('check_password', PHP_INT_MAX)]
    public function noteCheck(mixed $isRight, mixed $password = '', mixed $hash = '', mixed $userId = 0): mixed
    {
        if ($isRight !== false) {
            $this->note((int) $userId ?: (string) $hash);
        }
        return $isRight;
    }

    /** The only hook in core's check of a reset link, and it does not say whose the link is. */
    #[Hook('password_reset_expiration')]
    public function noteResetLink(mixed $seconds): mixed
    {
        $this->note(self::ANYONE);
        return $seconds;
    }

    #[Hook('password_reset')]
    #[Hook('application_password_did_authenticate')]
    public function noteUser(WP_User $user): void
    {
        $this->note($user->ID);
    }

    #[Hook('set_auth_cookie', PHP_INT_MIN)]
    public function stop(mixed $cookie, mixed $expires, mixed $ends, mixed $userId, mixed $scheme, mixed $token): void
    {
        $id = (int) $userId;
        $user = new WP_User($id);
        $hasShownPassword = array_intersect([$id, $user->user_pass, self::ANYONE], $this->shown) !== [];
        if (!$hasShownPassword || $this->signedIn === $id || $this->sessions->isCleared($id)) {
            return;
        }
        $purpose = $this->api->get(Policy::class)->atLogin($user);
        if ($purpose === null) {
            return;
        }
        WP_Session_Tokens::get_instance($id)->destroy((string) $token);
        // Core itself sets a cookie when a call changes the caller's password. The call may go on without it.
        if (did_action('application_password_did_authenticate') === 0) {
            $error = $this->api->get(Handoff::class)->divert($user, $purpose, (int) $expires !== 0);
            wp_die($error, '', ['response' => 403]);
        }
    }

    private function note(int|string $user): void
    {
        $this->signedIn ??= wp_validate_auth_cookie('', 'logged_in');
        $this->shown[] = $user;
    }
}
