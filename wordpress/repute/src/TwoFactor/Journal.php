<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Closure;
use Repute\Http\Visitor;
use Repute\Language;
use Repute\Log\Log;
use Repute\Log\Severity;
use Repute\Mail\Mailer;
use Repute\TwoFactor\Methods\Method;
use Repute\TwoFactor\Methods\Recovery;
use WP_User;

/** Logs what happens to a user's factors, and mails them what they must know if it was not them. */
final class Journal
{
    public function __construct(
        private readonly Log $log,
        private readonly Visitor $visitor,
        private readonly Mailer $mailer,
    ) {
    }

    public function verified(WP_User $user, Method $method): void
    {
        $this->add('2fa_verified', $user, Severity::Low, $method->id());
    }

    public function failed(WP_User $user, Method $method): void
    {
        $this->add('2fa_failed', $user, Severity::Medium, $method->id());
    }

    public function enabled(WP_User $user, Method $method): void
    {
        $this->add('2fa_method_enabled', $user, Severity::Low, $method->id());
        if (!$method instanceof Recovery) {
            /* translators: %s: name of a method */
            $this->tell($user, static fn () => sprintf(__('Second factor added: %s', 'repute'), $method->label()));
        }
    }

    public function removed(WP_User $user, Method $method): void
    {
        $this->add('2fa_method_removed', $user, Severity::Medium, $method->id());
        /* translators: %s: name of a method */
        $this->tell($user, static fn () => sprintf(__('Second factor removed: %s', 'repute'), $method->label()));
    }

    /** @param string $means profile, cli or constant. */
    public function reset(WP_User $user, string $means): void
    {
        $this->add('2fa_reset', $user, Severity::High, $means);
        $this->tell($user, static fn () => __('Your second factor was reset', 'repute'));
    }

    public function guessedAt(WP_User $user): void
    {
        $this->tell($user, static fn () => __('Several wrong codes were entered for your account', 'repute'));
    }

    private function add(string $event, WP_User $user, Severity $severity, string $kind): void
    {
        $this->log->add($event, $this->visitor->address(), $severity, ['kind' => $kind], $user->ID);
    }

    /** @param Closure(): string $write Gives the news, and is called in the user's language. */
    private function tell(WP_User $user, Closure $write): void
    {
        Language::during(get_user_locale($user), function () use ($user, $write): void {
            $news = $write();
            $this->mailer->send($user->user_email, $news, implode("\n\n", [
                "$news.",
                /* translators: 1: user name, 2: site address */
                sprintf(__('This concerns the account %1$s on %2$s.', 'repute'), $user->user_login, home_url()),
                __('If you did not expect this, change your password and tell the site\'s administrator.', 'repute'),
            ]));
        });
    }
}
