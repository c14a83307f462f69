<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Login;

use Repute\Admin\Input;
use Repute\Api;
use Repute\Hook;
use Repute\Http\Caching;
use Repute\TwoFactor\Purpose;
use Repute\TwoFactor\Refused;
use Repute\TwoFactor\View\Command;
use WP_Error;

/**
 * The action `repute_2fa` of the login page. When a step admits the user this returns, and core goes on
 * as after a password: it sets the cookies, fires `wp_login`, and redirects or closes the pop-up.
 */
final class Screen
{
    /** A query field that says why the user is asked for the password again. */
    public const NOTE = 'repute-note';

    public function __construct(private readonly Api $api)
    {
    }

    #[Hook('login_form_' . Handoff::ACTION)]
    public function serve(): void
    {
        Caching::forbid();
        $challenge = $this->api->get(Handoff::class)->current();
        $input = Input::current();
        $command = Command::posted();
        $isOurForm = $challenge !== null && hash_equals($challenge->formKey(), $input->text('repute_key'));
        if ($challenge === null || ($command->verb !== '' && !$isOurForm)) {
            self::startOver();
        }
        if ((int) get_user_option('use_ssl', $challenge->user->ID) === 1) {
            force_ssl_admin(true);
        }
        match ($challenge->purpose) {
            Purpose::Login, Purpose::Confirm, Purpose::PasswordReset
                => $this->api->get(VerifyStep::class)->run($challenge, $command, $input),
            Purpose::Enrol, Purpose::Enrolled => $this->api->get(EnrolStep::class)->run($challenge, $command, $input),
            Purpose::Rest, Purpose::NewPassword => self::startOver(),
        };
    }

    /** After a double submit, the first request has signed the browser in by the time it gets here. */
    #[Hook('login_form_login')]
    public static function forwardSignedIn(): void
    {
        $input = Input::current();
        if ($input->text(self::NOTE) === 'expired' && $input->text('interim-login') === '' && is_user_logged_in()) {
            wp_safe_redirect($input->text('redirect_to') ?: admin_url());
            exit;
        }
    }

    #[Hook('wp_login_errors')]
    public static function explain(mixed $errors): mixed
    {
        $note = match (Input::current()->text(self::NOTE)) {
            'expired' => Refused::expired()->getMessage(),
            'confirm' => __('Log in again before you change a second factor.', 'repute'),
            default => null,
        };
        if ($errors instanceof WP_Error && $note !== null) {
            $errors->add('repute_2fa_note', esc_html($note), 'message');
        }
        return $errors;
    }

    public static function startOver(): never
    {
        wp_safe_redirect(Handoff::url(['action' => '', self::NOTE => 'expired']));
        exit;
    }
}
