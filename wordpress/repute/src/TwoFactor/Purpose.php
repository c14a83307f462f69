<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

/** What a challenge is for. A token of one purpose is good for no other. */
enum Purpose: string
{
    case Login = 'login';
    case Rest = 'rest';
    /** A signed-in user is about to change factors. */
    case Confirm = 'confirm';
    case PasswordReset = 'password_reset';
    /** The factor has passed, and the new password may be set. */
    case NewPassword = 'new_password';
    case Enrol = 'enrol';
    /** The first method is set up, and the user is reading the recovery codes. */
    case Enrolled = 'enrolled';

    public function seconds(): int
    {
        return $this === self::Rest ? 300 : 900;
    }

    /** On a page, the waits between guesses are limit enough. */
    public function allowsMisses(int $count): bool
    {
        return $this !== self::Rest || $count < 5;
    }
}
