<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Hook;
use Repute\Http\Visitor;
use Repute\Log\Log;
use Repute\Log\Severity;
use Repute\Net\Address;
use Repute\Stats\Metric;
use Repute\Stats\Stats;
use Repute\Storage\DatabaseError;
use WP_Error;
use WP_User;

/** Wrong passwords, on every form that asks WordPress. A good login clears nothing: one account would buy endless guesses. */
final class LoginSensor
{
    private bool $hasCountedApplicationPassword = false;

    public function __construct(
        private readonly Dispatcher $dispatcher,
        private readonly Visitor $visitor,
        private readonly Attempts $attempts,
        private readonly Stats $stats,
        private readonly Log $log,
    ) {
    }

    #[Hook('wp_login_failed')]
    public function countPassword(mixed $name = '', mixed $error = null): void
    {
        $address = $this->visitor->address();
        // The plugin's own refusals, such as a missing second factor, say nothing about the password.
        $isOurs = $error instanceof WP_Error && str_starts_with((string) $error->get_error_code(), 'repute_');
        if ($address === null || $isOurs || !is_string($name)) {
            return;
        }
        // A name that is no account's may be a password typed into the wrong box, so it is not kept.
        $user = get_user_by(is_email($name) === false ? 'login' : 'email', $name);
        $details = $user instanceof WP_User ? ['user' => $user->user_login] : [];
        $this->log->add('wrong_password', $address, Severity::Low, $details, $user instanceof WP_User ? $user->ID : 0);
        $this->stats->add(Metric::FailedLogins);
        $this->dispatcher->countVisitor(Event::FailedLogin);
        if ($this->isNewName($address, $name)) {
            $this->dispatcher->countVisitor(Event::PasswordSpray);
        }
    }

    /** Inside `authenticate`, as on XML-RPC, `wp_login_failed` follows. Elsewhere core may try several times. */
    #[Hook('application_password_failed_authentication')]
    public function countApplicationPassword(): void
    {
        if (!doing_filter('authenticate') && !$this->hasCountedApplicationPassword) {
            $this->hasCountedApplicationPassword = true;
            $this->stats->add(Metric::FailedLogins);
            $this->dispatcher->countVisitor(Event::AppPasswordAbuse);
        }
    }

    private function isNewName(Address $address, string $name): bool
    {
        try {
            return $this->dispatcher->isOn(Event::PasswordSpray) && $this->attempts->isFirst(
                (string) $address->subscriber(),
                'name/' . wp_hash(strtolower($name)),
                $this->dispatcher->window(Event::PasswordSpray),
            );
        } catch (DatabaseError) {
            return false;
        }
    }
}
