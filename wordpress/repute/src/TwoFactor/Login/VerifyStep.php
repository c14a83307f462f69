<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Login;

use Repute\Admin\Input;
use Repute\Html;
use Repute\TwoFactor\Challenge;
use Repute\TwoFactor\Factors;
use Repute\TwoFactor\Methods\Field;
use Repute\TwoFactor\Methods\Method;
use Repute\TwoFactor\Methods\Recovery;
use Repute\TwoFactor\Purpose;
use Repute\TwoFactor\Refused;
use Repute\TwoFactor\Sessions;
use Repute\TwoFactor\TrustedDevices;
use Repute\TwoFactor\Verifier;
use Repute\TwoFactor\View\Command;
use Repute\TwoFactor\View\Controls;
use Repute\TwoFactor\View\PromptView;

/** Asks a user for one of their methods. */
final class VerifyStep
{
    public function __construct(
        private readonly Verifier $verifier,
        private readonly Factors $factors,
        private readonly TrustedDevices $devices,
        private readonly Sessions $sessions,
        private readonly Handoff $handoff,
        private readonly Gate $gate,
    ) {
    }

    /** Returns only if the user is admitted. */
    public function run(Challenge $challenge, Command $command, Input $input): void
    {
        $user = $challenge->user;
        $methods = $this->verifier->methods($challenge);
        $method = $methods[$input->text('method')] ?? array_values($methods)[0] ?? null;
        $refusal = null;
        try {
            if ($command->verb === 'verify') {
                $this->verifier->verify($challenge, $input->text('method'), $input->text('repute_answer'));
                $this->conclude($challenge, $input);
                return;
            }
            if ($method !== null) {
                $method->prepare($user, $this->factors->record($user, $method), again: $command->verb === 'resend');
            }
        } catch (Refused $caught) {
            $refusal = $caught;
        }
        Page::show(
            $challenge,
            $method?->label() ?? __('Second factor', 'repute'),
            $refusal,
            ['method' => $method?->id() ?? ''],
            $this->preface($challenge, $methods),
            $method === null ? null : $this->question($challenge, $method, $input),
            self::alternatives(array_diff_key($methods, [$method?->id() ?? '' => true])),
        );
    }

    private function conclude(Challenge $challenge, Input $input): void
    {
        if ($challenge->purpose === Purpose::Login) {
            if ($input->text('repute_trust') !== '') {
                $this->devices->trust($challenge->user);
            }
            $this->gate->admit($challenge->user);
            return;
        }
        if ($challenge->purpose === Purpose::PasswordReset) {
            $this->handoff->open($challenge->user, Purpose::NewPassword);
        } else {
            $this->sessions->noteProof($challenge->user);
        }
        wp_safe_redirect($input->text('redirect_to', home_url()));
        exit;
    }

    /** @param array<string, Method> $methods */
    private function preface(Challenge $challenge, array $methods): ?Html
    {
        $text = match (true) {
            $methods === []
                => __('None of your methods works at present. Ask an administrator to reset them.', 'repute'),
            array_keys($methods) === [Recovery::ID] => __('Your other methods do not work at present.', 'repute'),
            $challenge->purpose === Purpose::PasswordReset
                => __('One more step before you choose a password.', 'repute'),
            $challenge->purpose === Purpose::Confirm => __('One more step before you make this change.', 'repute'),
            default => null,
        };
        return $text === null ? null : Html::of('p', $text);
    }

    private function question(Challenge $challenge, Method $method, Input $input): Html
    {
        $prompt = $method->prompt($challenge->user, $this->factors->record($challenge->user, $method));
        $days = $challenge->purpose === Purpose::Login ? $this->devices->days() : 0;
        /* translators: %d: number of days */
        $trust = sprintf(_n('Trust this browser for %d day', 'Trust this browser for %d days', $days, 'repute'), $days);
        $label = $prompt->field === Field::Passkey ? __('Use Passkey', 'repute') : __('Verify', 'repute');
        return Html::join(
            PromptView::of($prompt),
            $days === 0 ? null : Controls::checkbox('repute_trust', $trust, $input->text('repute_trust') !== ''),
            Controls::row(
                Controls::primary($label, 'verify'),
                $prompt->field === Field::SentDigits ? Controls::link(__('Send a new code', 'repute'), 'resend') : null,
            ),
        );
    }

    /** @param array<string, Method> $methods */
    private static function alternatives(array $methods): ?Html
    {
        $item = static fn (Method $method): Html => Html::of(
            'li',
            Html::of('a', $method->label())->with(['href' => Handoff::url(['method' => $method->id()])]),
        );
        return $methods === [] ? null : Html::of(
            'div.repute-2fa-others',
            Html::of('p', __('Use another method:', 'repute')),
            Html::of('ul', ...array_map($item, array_values($methods))),
        );
    }
}
