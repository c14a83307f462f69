<?php

declare(strict_types=1);

namespace ReputePro\Audit\Watchers;

use Repute\Hook;
use Repute\Http\Visitor;
use Repute\Sensors\Attempts;
use ReputePro\Audit\Event;
use ReputePro\Audit\Recorder;
use WP_User;

final class Logins
{
    public function __construct(
        private readonly Recorder $recorder,
        private readonly Attempts $attempts,
        private readonly Visitor $visitor,
    ) {
    }

    #[Hook('wp_login')]
    public function signedIn(mixed $name, mixed $user = null): void
    {
        $this->addOwn(Event::SignedIn, $user);
    }

    #[Hook('wp_logout')]
    public function signedOut(mixed $id = 0): void
    {
        $this->addOwn(Event::SignedOut, get_userdata((int) $id));
    }

    #[Hook('after_password_reset')]
    public function passwordReset(mixed $user): void
    {
        $this->addOwn(Event::PasswordReset, $user);
    }

    /** A name that is no account's may be a password in the wrong field. A flood gets one entry a minute. */
    #[Hook('wp_login_failed')]
    public function failed(mixed $name): void
    {
        $user = is_string($name) ? get_user_by('login', $name) ?: get_user_by('email', $name) : false;
        $visitor = (string) $this->visitor->address()?->subscriber();
        if ($user !== false && $this->attempts->isFirst($visitor, "audit_login_$user->ID", 60)) {
            $this->recorder->add(Event::LoginFailed, $user->user_login, $user->ID);
        }
    }

    private function addOwn(Event $event, mixed $user): void
    {
        if ($user instanceof WP_User) {
            $this->recorder->add($event, $user->user_login, $user->ID, actor: $user);
        }
    }
}
