<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Login;

use IXR_Error;
use Repute\Api;
use Repute\Hook;
use Repute\Settings\Settings;
use Repute\TwoFactor\Factors;
use Repute\TwoFactor\Policy;
use Repute\TwoFactor\Sessions;
use WP_Error;
use WP_User;

/** Has the last word on every password that WordPress checks, before any session or cookie exists. */
final class Gate
{
    public const REQUIRED = 'repute_2fa_required';

    /** @var array<array-key, mixed>|null What `wp_signon()` was given, while it is asking. */
    private ?array $signOn = null;
    private bool $usedApplicationPassword = false;
    private bool $onlyIdentifies = false;
    private ?WP_User $admitted = null;

    public function __construct(
        private readonly Settings $settings,
        private readonly Sessions $sessions,
        private readonly Api $api,
    ) {
    }

    /** Checks an account's own password, as the login page does. The caller owes the second factor. */
    public function identify(string $name, string $password): WP_User|WP_Error
    {
        $this->onlyIdentifies = true;
        try {
            return wp_authenticate($name, $password);
        } finally {
            $this->onlyIdentifies = false;
        }
    }

    /** Makes the next `wp_signon()` of this request sign in a user who has finished a challenge. */
    public function admit(WP_User $user): void
    {
        $this->admitted = $user;
        $this->sessions->clear($user, hasProved: true);
    }

    #[Hook('secure_signon_cookie')]
    public function noteSignOn(mixed $isSecure, mixed $credentials = []): mixed
    {
        $this->signOn = (array) $credentials;
        return $isSecure;
    }

    /** An application password is for single calls. It must not buy a session. */
    #[Hook('application_password_did_authenticate')]
    public function noteApplicationPassword(): void
    {
        $this->usedApplicationPassword = doing_filter('authenticate');
    }

    #[Hook('authenticate', PHP_INT_MAX)]
    public function decide(mixed $user, mixed $name = '', mixed $password = ''): mixed
    {
        [$signOn, $isApplication, $admitted] = [$this->signOn, $this->usedApplicationPassword, $this->admitted];
        [$this->signOn, $this->usedApplicationPassword, $this->admitted] = [null, false, null];
        if ($admitted !== null || !$user instanceof WP_User || !$this->settings->bool('2fa_enabled')) {
            return $admitted ?? $user;
        }
        if ($this->onlyIdentifies) {
            return $isApplication ? new WP_Error('incorrect_password') : $user;
        }
        if ($isApplication && $signOn === null) {
            return $user;
        }
        // Core takes the cookie in place of any password that is empty() to PHP, "0" among them.
        if (($signOn === null || empty($password)) && $this->sessions->isSignedIn($user->ID)) {
            return $this->carryOn($user);
        }
        $purpose = $this->api->get(Policy::class)->atLogin($user);
        if ($purpose === null) {
            $this->sessions->clear($user, hasProved: !$this->api->get(Factors::class)->protect($user));
            return $user;
        }
        $handoff = $this->api->get(Handoff::class);
        return $signOn === null
            ? $handoff->error($user, $purpose)
            : $handoff->divert($user, $purpose, ($signOn['remember'] ?? false) === true);
    }

    #[Hook('xmlrpc_login_error')]
    public static function explainToClient(mixed $error, mixed $cause = null): mixed
    {
        if ($error instanceof IXR_Error && $cause instanceof WP_Error && $cause->get_error_code() === self::REQUIRED) {
            $error->message = $cause->get_error_message();
        }
        return $error;
    }

    /**
     * A plugin has a signed-in user confirm the password, or the login page renews a session from its
     * cookie. A cookie may be stolen, so it neither counts as a proof nor opens a set-up.
     */
    private function carryOn(WP_User $user): WP_User|WP_Error
    {
        if ($this->api->get(Policy::class)->isEnrolmentDue($user)) {
            return new WP_Error(self::REQUIRED, esc_html__('Log in again to set up a second factor.', 'repute'));
        }
        $this->sessions->clear($user, hasProved: false);
        return $user;
    }
}
