<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Login;

use Repute\Admin\Input;
use Repute\Html;
use Repute\TwoFactor\Challenge;
use Repute\TwoFactor\Challenges;
use Repute\TwoFactor\Enrolment;
use Repute\TwoFactor\Factors;
use Repute\TwoFactor\Grace;
use Repute\TwoFactor\Methods\Method;
use Repute\TwoFactor\Purpose;
use Repute\TwoFactor\Refused;
use Repute\TwoFactor\View\Command;
use Repute\TwoFactor\View\Controls;
use Repute\TwoFactor\View\PromptView;
use WP_User;

/** Has a user whose grace is over set up a first method, before they get a session. */
final class EnrolStep
{
    public function __construct(
        private readonly Factors $factors,
        private readonly Enrolment $enrolment,
        private readonly Challenges $challenges,
        private readonly Grace $grace,
        private readonly Handoff $handoff,
        private readonly Gate $gate,
    ) {
    }

    /** Returns only if the user is admitted. */
    public function run(Challenge $challenge, Command $command, Input $input): void
    {
        $user = $challenge->user;
        $refusal = null;
        try {
            if ($challenge->purpose === Purpose::Enrolled || $command->verb === 'skip') {
                $isSkip = $challenge->purpose === Purpose::Enrol;
                $this->challenges->spend($challenge, $isSkip ? fn () => $this->skip($user) : null);
                $this->gate->admit($user);
                return;
            }
            if ($command->verb === 'begin') {
                $this->enrolment->begin($user, $challenge->token, $command->subject, $input->text('repute_answer'));
            } elseif ($command->verb === 'finish') {
                $this->finish($challenge, $command->subject, $input);
            }
        } catch (Refused $caught) {
            $refusal = $caught;
        }
        $prompt = $this->enrolment->prompt($user, $challenge->token, $command->subject);
        $content = $prompt === null ? $this->choice($user) : PromptView::setup($prompt, $command->subject);
        Page::show($challenge, __('Set up a second factor', 'repute'), $refusal, [], $content);
    }

    /** @throws Refused */
    private function skip(WP_User $user): void
    {
        $this->assertUnprotected($user);
        $this->grace->skip($user);
    }

    /** @throws Refused */
    private function finish(Challenge $challenge, string $methodId, Input $input): never
    {
        $user = $challenge->user;
        $codes = null;
        $this->challenges->spend($challenge, function () use ($challenge, $methodId, $input, &$codes): void {
            $this->assertUnprotected($challenge->user);
            [$answer, $name] = [$input->text('repute_answer'), $input->text('repute_name')];
            $codes = $this->enrolment->finish($challenge->user, $challenge->token, $methodId, $answer, $name);
        });
        Page::show(
            $this->handoff->open($user, Purpose::Enrolled, $challenge->remember),
            __('Recovery codes', 'repute'),
            null,
            [],
            $codes === null ? null : PromptView::of($codes),
            Controls::row(Controls::primary(__('Continue', 'repute'), 'continue')),
        );
    }

    /**
     * A login that overlaps the owner's first set-up can open its challenge after all others were closed.
     *
     * @throws Refused
     */
    private function assertUnprotected(WP_User $user): void
    {
        if ($this->factors->protect($user)) {
            throw Refused::expired();
        }
    }

    private function choice(WP_User $user): Html
    {
        $option = static fn (Method $method): Html => Html::of(
            'p.repute-2fa-option',
            Controls::button($method->label(), 'begin', $method->id()),
            Html::of('span.description', $method->description()),
        );
        $skips = $this->grace->skipsLeft($user);
        /* translators: %d: number of times */
        $skip = sprintf(_n('Not now (%d skip left)', 'Not now (%d skips left)', $skips, 'repute'), $skips);
        return Html::join(
            Html::of('p', __('Your account needs a second step at login. Choose one:', 'repute')),
            Html::join(...array_map($option, array_values($this->factors->offered()))),
            $skips === 0 ? null : Controls::row(Controls::link($skip, 'skip')),
        );
    }
}
