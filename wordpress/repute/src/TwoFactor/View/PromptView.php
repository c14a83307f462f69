<?php

declare(strict_types=1);

namespace Repute\TwoFactor\View;

use Repute\Html;
use Repute\TwoFactor\Methods\Field;
use Repute\TwoFactor\Methods\Prompt;

/** A prompt's markup, the same on the login page and on the profile page. */
final class PromptView
{
    private const ANSWER = 'repute_answer';

    public static function of(Prompt $prompt): Html
    {
        return Html::join(
            Html::of('p', $prompt->text),
            $prompt->qrCode === '' ? null : self::qrCode($prompt),
            $prompt->codes === [] ? null : self::codes($prompt->codes),
            self::field($prompt),
        );
    }

    /** With the buttons that go on with a set-up or leave it. */
    public static function setup(Prompt $prompt, string $methodId): Html
    {
        return Html::join(self::of($prompt), Controls::row(
            match ($prompt->field) {
                Field::Phone => Controls::primary(__('Send Code', 'repute'), 'begin', $methodId),
                Field::NewPasskey => Controls::primary(__('Create Passkey', 'repute'), 'finish', $methodId),
                default => Controls::primary(__('Activate', 'repute'), 'finish', $methodId),
            },
            Controls::link(__('Cancel', 'repute'), 'cancel'),
        ));
    }

    private static function field(Prompt $prompt): ?Html
    {
        $code = ['required' => true, 'dir' => 'ltr', 'autocomplete' => 'off'];
        return match ($prompt->field) {
            Field::Digits, Field::SentDigits => Controls::text(self::ANSWER, __('Code', 'repute'), [
                ...$code,
                'inputmode' => 'numeric',
                'autocomplete' => 'one-time-code',
            ]),
            Field::RecoveryCode => Controls::text(self::ANSWER, __('Recovery code', 'repute'), $code),
            Field::Phone => Controls::text(self::ANSWER, __('Mobile number', 'repute'), [
                ...$code,
                'type' => 'tel',
                'autocomplete' => 'tel',
            ]),
            Field::NewPasskey => Html::join(
                Controls::text('repute_name', __('Passkey name', 'repute'), ['maxlength' => 60]),
                self::passkey($prompt),
            ),
            Field::Passkey => self::passkey($prompt),
            Field::None => null,
        };
    }

    private static function passkey(Prompt $prompt): Html
    {
        return Html::join(
            Controls::hidden(self::ANSWER)->with(['data-passkey' => (string) wp_json_encode($prompt->options)]),
            Html::of('noscript', Html::of('p', __('Passkeys need JavaScript.', 'repute'))),
            Html::of('p.repute-2fa-problem')->with([
                'role' => 'alert',
                'data-unsupported' => __('Passkeys need HTTPS and a browser that supports them.', 'repute'),
                'data-duplicate' => __('This device already holds one of your passkeys.', 'repute'),
                'data-failed' => __('The passkey did not answer. Try again, or use another method.', 'repute'),
            ]),
        );
    }

    private static function qrCode(Prompt $prompt): Html
    {
        Assets::enqueueQrCode();
        $secret = Html::of('code.repute-2fa-secret', $prompt->secret);
        $label = __('QR code for your authenticator app', 'repute');
        return Html::join(
            Html::of('div.repute-2fa-qr')
                ->with(['data-qr' => $prompt->qrCode, 'role' => 'img', 'aria-label' => $label]),
            Html::of('p', __('Or type this key into the app:', 'repute'), $secret),
        );
    }

    /** @param list<string> $codes */
    private static function codes(array $codes): Html
    {
        $item = static fn (string $code): Html => Html::of('li', Html::of('code', $code));
        $file = 'recovery-codes-' . (string) wp_parse_url(home_url(), PHP_URL_HOST) . '.txt';
        return Html::join(
            Html::of('ul.repute-2fa-codes', ...array_map($item, $codes)),
            Html::of('p.hide-if-no-js', Html::of('a.button', __('Download', 'repute'))->with(['download' => $file])),
        );
    }
}
