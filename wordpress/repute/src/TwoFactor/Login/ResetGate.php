<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Login;

use Repute\Hook;
use Repute\TwoFactor\Policy;
use Repute\TwoFactor\Purpose;
use WP_Error;
use WP_User;

/** A reset link proves the mailbox. A user with another method shows that too before choosing a password. */
final class ResetGate
{
    public function __construct(private readonly Policy $policy, private readonly Handoff $handoff)
    {
    }

    /** Core asks this before it shows the form, too. */
    #[Hook('validate_password_reset')]
    public function ask(WP_Error $errors, mixed $user): void
    {
        if ($user instanceof WP_User && $this->isOwed($user)) {
            $here = stripslashes($_SERVER['REQUEST_URI'] ?? '/');
            $errors->merge_from($this->handoff->divert($user, Purpose::PasswordReset, returnTo: $here));
        }
    }

    /** For forms that never ask whether they may. */
    #[Hook('password_reset', PHP_INT_MIN)]
    public function stop(WP_User $user): void
    {
        if (PHP_SAPI !== 'cli' && !current_user_can('edit_user', $user->ID) && $this->isOwed($user)) {
            wp_die($this->handoff->error($user, Purpose::PasswordReset), '', ['response' => 403]);
        }
    }

    private function isOwed(WP_User $user): bool
    {
        $challenge = $this->handoff->current();
        $hasPassed = $challenge?->purpose === Purpose::NewPassword && $challenge?->user->ID === $user->ID;
        return !$hasPassed && $this->policy->guardsPasswordReset($user);
    }
}
