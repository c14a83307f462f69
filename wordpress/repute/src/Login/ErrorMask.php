<?php

declare(strict_types=1);

namespace Repute\Login;

use Repute\Hook;
use Repute\Settings\Settings;
use WP_Error;

/** Makes a wrong name look like a wrong password. Any other error, such as a second factor's, stays. */
final class ErrorMask
{
    private const TELLING = ['invalid_username', 'invalid_email', 'incorrect_password'];

    public function __construct(private readonly Settings $settings)
    {
    }

    #[Hook('authenticate', 1000)]
    public function mask(mixed $user): mixed
    {
        $isTelling = $user instanceof WP_Error && in_array($user->get_error_code(), self::TELLING, true);
        // The code is one as well, since the form keeps the typed name only for this one.
        return $isTelling && $this->settings->bool('mask_login_errors')
            ? new WP_Error('incorrect_password', esc_html__('The name or the password is wrong.', 'repute'))
            : $user;
    }
}
