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

    /** Before the change is stored, so that no code goes astray meanwhile and a failure here stops it. */
    #[Hook('wp_pre_insert_user_data', PHP_INT_MAX)]
    public function beforeUpdate(mixed $fields, mixed $isUpdate = false, mixed $userId = null): mixed
    {
        $user = get_userdata((int) $userId);
        if ($user !== false && is_array($fields) && ($fields['user_email'] ?? null) !== $user->user_email) {
            $this->settle($user);
        }
        return $fields;
    }

    private function settle(WP_User $user): void
    {
        $this->store->exclusively($user, function () use ($user): void {
            $record = $this->factors->record($user, $this->email);
            if ($record !== []) {
                $former = $this->isTrusted($user) ? [] : ['former' => $this->email->destination($user, $record)];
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
