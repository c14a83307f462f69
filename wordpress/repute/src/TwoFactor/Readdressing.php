<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Hook;
use Repute\TwoFactor\Methods\Email;
use WP_User;

/**
 * A cookie or an application password is enough to change an account's address. Codes follow only a
 * change that could have changed a factor as well, or the thief of either would receive them.
 */
final class Readdressing
{
    public function __construct(
        private readonly Policy $policy,
        private readonly Factors $factors,
        private readonly Email $email,
        private readonly Sessions $sessions,
        private readonly Store $store,
    ) {
    }

    #[Hook('profile_update')]
    public function afterUpdate(mixed $userId, mixed $before = null): void
    {
        $user = get_userdata((int) $userId);
        if ($user === false || !$before instanceof WP_User || $before->user_email === $user->user_email) {
            return;
        }
        $this->store->exclusively($user, function () use ($user, $before): void {
            $record = $this->factors->record($user, $this->email);
            if ($record !== []) {
                $former = $this->isTrusted($user) ? [] : ['former' => $this->email->destination($before, $record)];
                $this->factors->save($user, $this->email, [...Email::RECORD, ...$former]);
            }
        });
    }

    private function isTrusted(WP_User $user): bool
    {
        return match (true) {
            PHP_SAPI === 'cli', !$this->policy->isOn() => true,
            get_current_user_id() === $user->ID => $this->sessions->hasProvedRecently($user),
            default => current_user_can('edit_user', $user->ID),
        };
    }
}
