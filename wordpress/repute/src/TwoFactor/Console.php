<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Cli\Commands;
use Repute\Hook;
use Repute\InvalidInput;
use Repute\TwoFactor\Methods\Email;
use WP_User;

/** `wp repute 2fa`. Each operation gives the text to print. */
final class Console
{
    public function __construct(
        private readonly Factors $factors,
        private readonly Enrolment $enrolment,
        private readonly Reset $reset,
    ) {
    }

    #[Hook('init')]
    public function register(): void
    {
        Commands::add('2fa status', '<user>', 'Shows a user\'s methods.', $this->status(...));
        Commands::add('2fa enable', '<user>', 'Switches on codes by email for a user.', $this->enable(...));
        Commands::add('2fa reset', '<user>', 'Removes all of a user\'s methods.', $this->reset(...));
    }

    public function status(string $name): string
    {
        $user = self::user($name);
        $usable = $this->factors->usable($user);
        $line = static fn (string $id): string => "$id: " . (isset($usable[$id]) ? 'active' : 'unavailable');
        return implode("\n", array_map($line, array_keys($this->factors->enrolled($user))))
            ?: __('This user has no second factor.', 'repute');
    }

    /** Email is the one method that needs nothing from the user. */
    public function enable(string $name): string
    {
        $user = self::user($name);
        $email = $this->factors->offered()[Email::ID]
            ?? throw new InvalidInput(__('Codes by email are not allowed.', 'repute'));
        $this->enrolment->activate($user, $email, Email::RECORD);
        return __('Codes by email are on. The user can make recovery codes on their profile page.', 'repute');
    }

    public function reset(string $name): string
    {
        $this->reset->run(self::user($name), 'cli');
        return __('The second factor is reset.', 'repute');
    }

    private static function user(string $name): WP_User
    {
        return get_user_by('login', $name)
            ?: get_user_by(ctype_digit($name) ? 'id' : 'email', $name)
            /* translators: %s: the value given */
            ?: throw new InvalidInput(sprintf(__('No user has the name, address or id "%s".', 'repute'), $name));
    }
}
