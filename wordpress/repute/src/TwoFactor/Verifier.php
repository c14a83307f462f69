<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\TwoFactor\Methods\Email;
use Repute\TwoFactor\Methods\Method;

/** The one place where an answer to a challenge is judged. */
final class Verifier
{
    public function __construct(
        private readonly Factors $factors,
        private readonly Challenges $challenges,
        private readonly Throttle $throttle,
        private readonly StepUp $stepUp,
        private readonly Journal $journal,
    ) {
    }

    /** @return array<string, Method> The default first. */
    public function methods(Challenge $challenge): array
    {
        $excluded = $challenge->purpose === Purpose::PasswordReset ? [Email::ID => true] : [];
        return array_diff_key($this->factors->usable($challenge->user), $excluded);
    }

    /**
     * Parallel requests take turns, so each meets the codes, counts and waits that the last one left.
     *
     * @throws Refused
     */
    public function verify(Challenge $challenge, string $methodId, string $answer): void
    {
        $user = $challenge->user;
        $this->challenges->spend($challenge, function () use ($challenge, $user, $methodId, $answer): void {
            $method = $this->methods($challenge)[$methodId] ?? throw Refused::unavailableMethod();
            if (trim($answer) === '') {
                throw new Refused($method->failure());
            }
            $this->throttle->admit($user, $method);
            $record = $method->verify($user, $this->factors->record($user, $method), $answer);
            if ($record === null) {
                $this->challenges->countMiss($challenge);
                $this->throttle->countMiss($user, $method);
                throw new Refused($method->failure(), 'invalid_code', 401);
            }
            $this->factors->save($user, $method, $record);
            $this->throttle->clear($user);
            $this->journal->verified($user, $method);
        });
        if ($challenge->purpose === Purpose::Login || $challenge->purpose === Purpose::Rest) {
            $this->stepUp->learn($user);
            do_action('repute_2fa_verified', $user->ID, $methodId, $challenge->purpose->value);
        }
    }
}
