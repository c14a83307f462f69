<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Login;

use Repute\Admin\Input;
use Repute\Html;
use Repute\TwoFactor\Challenge;
use Repute\TwoFactor\Purpose;
use Repute\TwoFactor\Refused;
use Repute\TwoFactor\View\Assets;
use Repute\TwoFactor\View\Controls;
use WP_Error;

/** A step of a challenge, in the frame of the login page. */
final class Page
{
    /** @param array<string, string> $query What the step must know when its form comes back. */
    public static function show(
        Challenge $challenge,
        string $title,
        ?Refused $refusal,
        array $query,
        ?Html ...$content,
    ): never {
        if ($refusal?->reason === Refused::EXPIRED) {
            Screen::startOver();
        }
        $isPopUp = isset($_REQUEST['interim-login']);
        $GLOBALS['interim_login'] = $isPopUp;
        $form = Html::of(
            'form.repute-2fa',
            Html::of('h2', $title),
            Controls::hidden('repute_key', $challenge->formKey()),
            $challenge->remember ? Controls::hidden('rememberme', 'forever') : null,
            ...$content,
        )->with(['id' => Controls::FORM, 'method' => 'post', 'action' => Handoff::url($query, 'login_post')]);
        $origin = wp_validate_redirect(Input::current()->text('redirect_to')) ?: home_url();
        $back = $challenge->purpose === Purpose::Confirm
            ? Html::of('a', __('Cancel', 'repute'))->with(['href' => $origin])
            : Html::of('a', __('Back to login', 'repute'))->with(['href' => Handoff::url(['action' => ''])]);

        Assets::prepareLoginFrame();
        $error = $refusal === null ? new WP_Error() : new WP_Error('repute_2fa', esc_html($refusal->getMessage()));
        login_header($title, '', $error);
        echo (string) Html::join($form, $isPopUp ? null : Html::of('p', $back)->with(['id' => 'nav']));
        login_footer();
        exit;
    }
}
