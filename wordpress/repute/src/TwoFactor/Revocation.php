<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Hook;
use WP_User;

/** Trust in a browser ends with the password under which it was given. */
final class Revocation
{
    public function __construct(private readonly TrustedDevices $devices, private readonly Throttle $throttle)
    {
    }

    /** Whoever was guessing codes has lost the password, so the owner need not sit out their wait. */
    #[Hook('after_password_reset')]
    public function afterReset(WP_User $user): void
    {
        $this->devices->revoke($user->ID);
        $this->throttle->clear($user);
    }

    #[Hook('profile_update')]
    public function afterUpdate(mixed $userId, mixed $before = null): void
    {
        $user = get_userdata((int) $userId);
        if ($user !== false && $before instanceof WP_User && $before->user_pass !== $user->user_pass) {
            $this->devices->revoke($user->ID);
        }
    }

    #[Hook('wp_set_password')]
    public function afterNewPassword(mixed $password, mixed $userId): void
    {
        $this->devices->revoke((int) $userId);
    }

    #[Hook('deleted_user')]
    public function afterDeletion(mixed $userId): void
    {
        $this->devices->revoke((int) $userId);
    }
}
