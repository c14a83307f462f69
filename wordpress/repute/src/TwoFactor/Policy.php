<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Settings\Settings;
use Repute\TwoFactor\Methods\Email;
use Repute\TwoFactor\Methods\Recovery;
use WP_User;

/** Decides what a user owes besides the password. */
final class Policy
{
    public function __construct(
        private readonly Settings $settings,
        private readonly Factors $factors,
        private readonly Roles $roles,
        private readonly Grace $grace,
        private readonly TrustedDevices $devices,
        private readonly StepUp $stepUp,
        private readonly Reset $reset,
    ) {
    }

    public function isOn(): bool
    {
        return $this->settings->bool('2fa_enabled');
    }

    /** Asked once for each login with the right password. Null lets the user in. */
    public function atLogin(WP_User $user): ?Purpose
    {
        // The constant lets the user past the set-up too, since the fault may be that no method can be set up.
        if (!$this->appliesTo($user) || $this->reset->followConstant($user)) {
            return null;
        }
        if ($this->factors->protect($user)) {
            return $this->devices->recognise($user) && $this->stepUp->waive($user) ? null : Purpose::Login;
        }
        return $this->isEnrolmentDue($user) ? Purpose::Enrol : null;
    }

    /** Whoever holds a reset link has the mailbox, so only other methods prove anything. */
    public function guardsPasswordReset(WP_User $user): bool
    {
        return $this->appliesTo($user)
            && !$this->reset->followConstant($user)
            && array_diff_key($this->factors->records($user), [Email::ID => true, Recovery::ID => true]) !== [];
    }

    /** A site that offers no method cannot demand one. */
    public function awaitsEnrolment(WP_User $user): bool
    {
        return $this->appliesTo($user)
            && !$this->factors->protect($user)
            && $this->roles->requireFactor($user)
            && $this->factors->offered() !== [];
    }

    public function isEnrolmentDue(WP_User $user): bool
    {
        return $this->awaitsEnrolment($user) && $this->grace->secondsLeft($user) === 0;
    }

    private function appliesTo(WP_User $user): bool
    {
        return $this->isOn() && apply_filters('repute_2fa_bypass', false, $user) !== true;
    }
}
