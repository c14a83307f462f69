<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Sensors\Attempts;
use Repute\Sensors\Dispatcher;
use Repute\Sensors\Event;
use Repute\TwoFactor\Methods\Method;
use WP_User;

/** Limits guessing: by waits for the user, whatever the challenge, and by the sensor for the address. */
final class Throttle
{
    /** Seconds to wait, from so many wrong answers in a day on. */
    private const WAITS = [15 => 3600, 10 => 1800, 5 => 300, 3 => 30];
    private const TELL_USER_AT = 5;

    public function __construct(
        private readonly Attempts $attempts,
        private readonly Dispatcher $dispatcher,
        private readonly Journal $journal,
    ) {
    }

    /**
     * What cannot be guessed needs no wait, so a thief of the password cannot keep the owner out.
     *
     * @throws Refused
     */
    public function admit(WP_User $user, Method $method): void
    {
        $seconds = $method->isGuessable() ? $this->attempts->secondsLeft("user:{$user->ID}", '2fa_wait') : 0;
        if ($seconds > 0) {
            throw Refused::wait(__('Too many wrong codes.', 'repute'), $seconds);
        }
    }

    public function countMiss(WP_User $user, Method $method): void
    {
        $misses = $this->attempts->add("user:{$user->ID}", '2fa_misses', 86_400);
        foreach (self::WAITS as $from => $seconds) {
            if ($misses >= $from) {
                $this->attempts->set("user:{$user->ID}", '2fa_wait', 1, $seconds);
                break;
            }
        }
        $this->journal->failed($user, $method);
        if ($misses === self::TELL_USER_AT) {
            $this->journal->guessedAt($user);
        }
        $this->dispatcher->countVisitor(Event::SecondFactorGuessing, ['kind' => $method->id()]);
    }

    /** The address's count stays, or one account of an attacker's own would buy guesses at others. */
    public function clear(WP_User $user): void
    {
        $this->attempts->reset("user:{$user->ID}", '2fa_misses');
        $this->attempts->reset("user:{$user->ID}", '2fa_wait');
    }
}
