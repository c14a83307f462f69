<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Clock;
use Repute\Settings\Settings;
use WP_User;

/** How long a user who must have a second factor may go without: some days, and then some skips. */
final class Grace
{
    public function __construct(
        private readonly Store $store,
        private readonly Settings $settings,
        private readonly Clock $clock,
    ) {
    }

    /** The days start with the first call. */
    public function secondsLeft(WP_User $user): int
    {
        if ($this->store->get($user, 'grace') === []) {
            $this->store->set($user, 'grace', ['since' => $this->clock->now(), 'skips' => 0]);
        }
        $since = (int) ($this->store->get($user, 'grace')['since'] ?? 0);
        return max(0, $since + $this->settings->int('2fa_grace_days') * 86_400 - $this->clock->now());
    }

    public function skipsLeft(WP_User $user): int
    {
        return max(0, $this->settings->int('2fa_skips') - (int) ($this->store->get($user, 'grace')['skips'] ?? 0));
    }

    /** @throws Refused */
    public function skip(WP_User $user): void
    {
        $this->store->exclusively($user, function () use ($user): void {
            if ($this->skipsLeft($user) === 0) {
                throw new Refused(__('This step can no longer be skipped.', 'repute'));
            }
            $grace = $this->store->get($user, 'grace');
            $this->store->set($user, 'grace', [...$grace, 'skips' => (int) ($grace['skips'] ?? 0) + 1]);
        });
    }

    public function end(WP_User $user): void
    {
        $this->store->set($user, 'grace', ['since' => 0, 'skips' => PHP_INT_MAX]);
    }
}
