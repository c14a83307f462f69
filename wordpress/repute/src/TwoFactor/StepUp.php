<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Clock;
use Repute\Http\Visitor;
use Repute\Reputation\Scores;
use Repute\Settings\Settings;
use WP_Session_Tokens;
use WP_User;

/** Asks for the factor even in a trusted browser, when a login is unlike those that passed it. */
final class StepUp
{
    private const KEPT_SIGNS = 60;

    public function __construct(
        private readonly Settings $settings,
        private readonly Roles $roles,
        private readonly Store $store,
        private readonly Visitor $visitor,
        private readonly Scores $scores,
        private readonly Clock $clock,
    ) {
    }

    /** Whether this login may go without the factor. If so, it is counted. */
    public function waive(WP_User $user): bool
    {
        if (!$this->roles->requireStepUp($user)) {
            return true;
        }
        $history = $this->store->get($user, 'history');
        $logins = (int) ($history['logins'] ?? 0);
        $isDue = array_diff($this->signs(), (array) ($history['signs'] ?? [])) !== []
            || $this->reaches('days', intdiv($this->clock->now() - (int) ($history['at'] ?? 0), 86_400))
            || $this->reaches('logins', $logins)
            || $this->reaches('sessions', count(WP_Session_Tokens::get_instance($user->ID)->get_all()));
        if (!$isDue) {
            $this->store->set($user, 'history', [...$history, 'logins' => $logins + 1]);
        }
        return !$isDue;
    }

    /** Only a login that passed the factor makes its circumstances known ones. */
    public function learn(WP_User $user): void
    {
        if ($this->roles->requireStepUp($user)) {
            $known = (array) ($this->store->get($user, 'history')['signs'] ?? []);
            $signs = array_slice(array_unique([...$this->signs(), ...array_values($known)]), 0, self::KEPT_SIGNS);
            $this->store->set($user, 'history', ['at' => $this->clock->now(), 'logins' => 0, 'signs' => $signs]);
        }
    }

    public function forget(WP_User $user): bool
    {
        $hadAny = $this->store->get($user, 'history') !== [];
        $this->store->set($user, 'history', []);
        return $hadAny;
    }

    private function reaches(string $limit, int $count): bool
    {
        $most = $this->settings->int("2fa_step_up_$limit");
        return $most > 0 && $count >= $most;
    }

    /** @return list<string> Keyed hashes, so that no list of a user's whereabouts is stored. */
    private function signs(): array
    {
        $address = $this->visitor->address();
        $signs = [];
        foreach ($this->settings->list('2fa_step_up_signs') as $kind) {
            $value = match ($kind) {
                'country' => $address === null ? null : $this->scores->of($address)?->country,
                'network' => (string) $address?->network(),
                'address' => (string) $address?->subscriber(),
                // A browser's update does not make it another device.
                default => (string) preg_replace('/[\d._]+/', '', $this->visitor->userAgent()),
            };
            if ($value !== null) {
                $signs[] = wp_hash("$kind $value");
            }
        }
        return $signs;
    }
}
