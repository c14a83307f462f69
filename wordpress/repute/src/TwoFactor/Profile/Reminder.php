<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Profile;

use Repute\Hook;
use Repute\Html;
use Repute\TwoFactor\Factors;
use Repute\TwoFactor\Grace;
use Repute\TwoFactor\Methods\Email;
use Repute\TwoFactor\Methods\Recovery;
use Repute\TwoFactor\Policy;
use Repute\TwoFactor\Reset;
use WP_User;

/** Tells users in good time what would otherwise stop them at the login page. */
final class Reminder
{
    public function __construct(
        private readonly Policy $policy,
        private readonly Factors $factors,
        private readonly Grace $grace,
        private readonly Email $email,
        private readonly Recovery $recovery,
    ) {
    }

    #[Hook('all_admin_notices')]
    public function show(): void
    {
        if (!$this->policy->isOn()) {
            return;
        }
        $user = wp_get_current_user();
        $text = $this->textFor($user);
        if ($text !== null) {
            $link = Html::of('a', __('Go to your second factor', 'repute'))->with(['href' => Section::url($user)]);
            echo (string) Html::of('div.notice.notice-warning', Html::of('p', "$text ", $link));
        }
        if (defined(Reset::CONSTANT) && current_user_can('manage_options')) {
            /* translators: %s: name of a constant */
            $text = sprintf(__('Remove %s from wp-config.php once its user has logged in.', 'repute'), Reset::CONSTANT);
            echo (string) Html::of('div.notice.notice-warning', Html::of('p', $text));
        }
    }

    public function textFor(WP_User $user): ?string
    {
        return $this->policy->awaitsEnrolment($user) ? $this->aboutEnrolment($user) : $this->aboutMethods($user);
    }

    private function aboutEnrolment(WP_User $user): string
    {
        $days = (int) ceil($this->grace->secondsLeft($user) / 86_400);
        return $days === 0 ? __('Your account needs a second factor.', 'repute') : sprintf(
            /* translators: %d: number of days */
            _n('Set up a second factor within %d day.', 'Set up a second factor within %d days.', $days, 'repute'),
            $days,
        );
    }

    private function aboutMethods(WP_User $user): ?string
    {
        if (!$this->factors->protect($user)) {
            return null;
        }
        if (array_diff_key($this->factors->usable($user), [Recovery::ID => true]) === []) {
            return __('Your second factor does not work at present. Set it up again.', 'repute');
        }
        if ($this->email->isOutdated($user, $this->factors->record($user, $this->email))) {
            return __('Your codes still go to your former email address. Replace that method.', 'repute');
        }
        $left = $this->recovery->left($this->factors->record($user, $this->recovery));
        /* translators: %d: number of codes */
        $text = _n('You have %d recovery code left.', 'You have %d recovery codes left.', $left, 'repute');
        return $left > Recovery::FEW ? null : sprintf($text, $left);
    }
}
