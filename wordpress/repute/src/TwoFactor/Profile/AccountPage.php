<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Profile;

use Repute\Hook;
use Repute\Html;
use Repute\Http\Caching;
use Repute\TwoFactor\Policy;
use Repute\TwoFactor\View\Assets;

/** The profile's section in the frame of the login page, for users whom a shop keeps out of wp-admin. */
final class AccountPage
{
    private const ACTION = 'repute_2fa_account';

    public function __construct(
        private readonly Policy $policy,
        private readonly Section $section,
        private readonly Reminder $reminder,
    ) {
    }

    #[Hook('login_form_' . self::ACTION)]
    public function serve(): never
    {
        Caching::forbid();
        if (!is_user_logged_in() || !$this->policy->isOn()) {
            wp_safe_redirect($this->policy->isOn() ? wp_login_url(self::url()) : home_url());
            exit;
        }
        $this->section->act();
        $user = wp_get_current_user();
        Assets::prepareLoginFrame();
        $reminder = $this->reminder->textFor($user);
        $notice = $reminder === null ? '' : (string) Html::of('p.message', $reminder);
        login_header(__('Second Factor', 'repute'), $notice);
        echo (string) Html::join($this->section->controls($user), Section::form($user));
        login_footer();
        exit;
    }

    public static function url(): string
    {
        return site_url('wp-login.php?action=' . self::ACTION, 'login');
    }
}
