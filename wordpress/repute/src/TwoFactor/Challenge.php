<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use WP_User;

/** A step that a user has begun and not finished. It is no session and gives no rights. */
final class Challenge
{
    public function __construct(
        public readonly string $token,
        public readonly WP_User $user,
        public readonly Purpose $purpose,
        public readonly bool $remember,
    ) {
    }

    /** For forms: it shows that the sender has seen our page, which a forged request has not. */
    public function formKey(): string
    {
        return hash_hmac('sha256', 'form', $this->token);
    }
}
