<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use WP_User;

/** The way back in for a user who has lost every method. */
final class Reset
{
    public const CONSTANT = 'REPUTE_RESET_2FA';

    public function __construct(
        private readonly Store $store,
        private readonly Factors $factors,
        private readonly Challenges $challenges,
        private readonly TrustedDevices $devices,
        private readonly Throttle $throttle,
        private readonly Grace $grace,
        private readonly Sessions $sessions,
        private readonly Journal $journal,
    ) {
    }

    /** @param string $means profile, cli or constant. */
    public function run(WP_User $user, string $means): void
    {
        $this->store->exclusively($user, function () use ($user): void {
            $this->factors->replace($user, []);
            $this->challenges->closeAll($user);
        });
        $this->devices->revoke($user->ID);
        $this->throttle->clear($user);
        $this->grace->end($user);
        $this->sessions->endOthers($user);
        $this->journal->reset($user, $means);
        do_action('repute_2fa_reset', $user->ID, $means);
    }

    /**
     * The constant acts once, so a forgotten line opens nothing. A login without it arms it again.
     *
     * @return bool Whether it acted now.
     */
    public function followConstant(WP_User $user): bool
    {
        $named = defined(self::CONSTANT) ? constant(self::CONSTANT) : null;
        $isNamed = is_string($named) && strcasecmp($named, $user->user_login) === 0;
        $acts = $isNamed && $this->store->get($user, 'constant') === [];
        if ($acts) {
            $this->run($user, 'constant');
        }
        $this->store->set($user, 'constant', $isNamed ? ['used' => true] : []);
        return $acts;
    }
}
