<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Profile;

use Repute\Admin\Input;
use Repute\TwoFactor\Enrolment;
use Repute\TwoFactor\Factors;
use Repute\TwoFactor\Refused;
use Repute\TwoFactor\Reset;
use Repute\TwoFactor\Sessions;
use Repute\TwoFactor\TrustedDevices;
use Repute\TwoFactor\View\Command;
use WP_User;

/** What the buttons of the profile page do. */
final class Actions
{
    /** These can only leave the account safer, so they need no recent proof. */
    private const HARMLESS = ['cancel', 'revoke'];

    public function __construct(
        private readonly Enrolment $enrolment,
        private readonly Factors $factors,
        private readonly TrustedDevices $devices,
        private readonly Sessions $sessions,
        private readonly Reset $reset,
    ) {
    }

    /** A set-up that began with a recent proof may take its time to finish. */
    public function needsProof(Command $command): bool
    {
        return !in_array($command->verb, [...self::HARMLESS, 'finish'], true)
            && !$this->sessions->hasProvedRecently(wp_get_current_user());
    }

    public function onOwnAccount(WP_User $user, Command $command, Input $input): Result
    {
        try {
            return match ($command->verb) {
                'begin' => $this->begin($user, $command->subject, $input),
                'finish' => $this->finish($user, $command->subject, $input),
                'codes' => new Result(codes: $this->enrolment->renewRecoveryCodes($user)),
                'remove' => $this->remove($user, $command),
                'prefer' => $this->prefer($user, $command->subject),
                'revoke' => $this->revoke($user, (int) $command->subject),
                default => new Result(),
            };
        } catch (Refused $refusal) {
            $prompt = $command->isSetup()
                ? $this->enrolment->prompt($user, wp_get_session_token(), $command->subject)
                : null;
            return new Result($refusal->getMessage(), true, $prompt, $command->subject);
        }
    }

    public function onOtherAccount(WP_User $user, Command $command): Result
    {
        if ($command->verb !== 'reset') {
            return new Result();
        }
        $this->reset->run($user, 'profile');
        return new Result(__('The second factor is reset.', 'repute'));
    }

    private function begin(WP_User $user, string $methodId, Input $input): Result
    {
        $session = wp_get_session_token();
        $this->enrolment->begin($user, $session, $methodId, $input->text('repute_answer'));
        return new Result(setup: $this->enrolment->prompt($user, $session, $methodId), methodId: $methodId);
    }

    private function finish(WP_User $user, string $methodId, Input $input): Result
    {
        [$answer, $name] = [$input->text('repute_answer'), $input->text('repute_name')];
        $codes = $this->enrolment->finish($user, wp_get_session_token(), $methodId, $answer, $name);
        return new Result(__('The method is active. Your other sessions have ended.', 'repute'), codes: $codes);
    }

    private function remove(WP_User $user, Command $command): Result
    {
        $this->enrolment->remove($user, $command->subject, $command->item);
        if (!$this->factors->protect($user)) {
            $this->devices->revoke($user->ID);
        }
        return new Result(__('Removed.', 'repute'));
    }

    private function prefer(WP_User $user, string $methodId): Result
    {
        $this->enrolment->prefer($user, $methodId);
        return new Result(__('You will be asked for this method first.', 'repute'));
    }

    private function revoke(WP_User $user, int $deviceId): Result
    {
        $this->devices->revoke($user->ID, $deviceId);
        return new Result(__('That browser is no longer trusted.', 'repute'));
    }
}
