<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Profile;

use Repute\Admin\Input;
use Repute\Hook;
use Repute\Html;
use Repute\TwoFactor\Factors;
use Repute\TwoFactor\Login\Handoff;
use Repute\TwoFactor\Login\Screen;
use Repute\TwoFactor\Policy;
use Repute\TwoFactor\Purpose;
use Repute\TwoFactor\View\Assets;
use Repute\TwoFactor\View\Command;
use Repute\TwoFactor\View\Controls;
use Repute\TwoFactor\View\PromptView;
use WP_User;

/** The second factor on the profile page and the `AccountPage`. Its buttons post to the page that they are on. */
final class Section
{
    public const ANCHOR = 'repute-2fa';

    private Result $result;

    public function __construct(
        private readonly Policy $policy,
        private readonly Factors $factors,
        private readonly Actions $actions,
        private readonly Overview $overview,
        private readonly Handoff $handoff,
    ) {
        $this->result = new Result();
    }

    #[Hook('load-profile.php')]
    #[Hook('load-user-edit.php')]
    public function act(): void
    {
        if (!$this->policy->isOn()) {
            return;
        }
        add_action('admin_enqueue_scripts', Assets::enqueue(...));
        $command = Command::posted();
        if ($command->verb === '') {
            return;
        }
        $input = Input::current();
        $user = new WP_User($input->number('user_id'));
        if (!$user->exists() || !current_user_can('edit_user', $user->ID)) {
            wp_die(esc_html__('You may not change this user.', 'repute'), '', ['response' => 403]);
        }
        check_admin_referer("repute-2fa-{$user->ID}");
        if ($this->actions->needsProof($command)) {
            $this->askForProof($user);
        }
        $this->result = $user->ID === get_current_user_id()
            ? $this->actions->onOwnAccount($user, $command, $input)
            : $this->actions->onOtherAccount($user, $command);
    }

    #[Hook('show_user_profile', 5)]
    #[Hook('edit_user_profile', 5)]
    public function show(WP_User $user): void
    {
        if ($this->policy->isOn()) {
            echo (string) $this->controls($user);
            // The section stands inside WordPress's form, and forms do not nest.
            add_action('admin_footer', static fn () => print (string) self::form($user));
        }
    }

    public function controls(WP_User $user): Html
    {
        $result = $this->result;
        $kind = $result->isError ? 'error' : 'success';
        $notice = Html::of("div.notice.inline.notice-$kind", Html::of('p', $result->message));
        return Html::of(
            'div.repute-2fa',
            Html::of('h2', __('Second Factor', 'repute')),
            $result->message === '' ? null : $notice->with(['role' => 'alert']),
            $this->content($user),
        )->with(['id' => self::ANCHOR]);
    }

    public static function form(WP_User $user): Html
    {
        return Html::of(
            'form',
            Controls::hidden('_wpnonce', wp_create_nonce("repute-2fa-{$user->ID}")),
            Controls::hidden('user_id', (string) $user->ID),
        )->with(['id' => Controls::FORM, 'method' => 'post', 'action' => self::url($user), 'hidden' => true]);
    }

    public static function url(WP_User $user): string
    {
        $page = $user->ID === get_current_user_id() ? 'profile.php' : "user-edit.php?user_id={$user->ID}";
        return is_admin() ? self_admin_url("$page#" . self::ANCHOR) : AccountPage::url();
    }

    private function content(WP_User $user): Html
    {
        $result = $this->result;
        if ($result->setup !== null) {
            $title = ($this->factors->all()[$result->methodId] ?? null)?->label();
            return Html::of('div.card', Html::of('h3', $title), PromptView::setup($result->setup, $result->methodId));
        }
        return Html::join(
            $result->codes === null
                ? null
                : Html::of('div.card', Html::of('h3', __('Recovery codes', 'repute')), PromptView::of($result->codes)),
            $user->ID === get_current_user_id() ? $this->overview->own($user) : $this->overview->other($user),
        );
    }

    /** Someone at an unlocked screen, or with a stolen cookie, must not be able to swap the factor. */
    private function askForProof(WP_User $edited): never
    {
        $actor = wp_get_current_user();
        if ($this->factors->protect($actor)) {
            $this->handoff->open($actor, Purpose::Confirm);
            wp_safe_redirect(Handoff::url(['redirect_to' => self::url($edited)]));
        } else {
            wp_safe_redirect(add_query_arg(Screen::NOTE, 'confirm', wp_login_url(self::url($edited), true)));
        }
        exit;
    }
}
