<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Methods;

use Repute\Language;
use Repute\Mail\Mailer;
use Repute\TwoFactor\Refused;
use WP_User;

final class Email extends SentCodeMethod
{
    public const ID = 'email';

    /** Codes go to the account's address, unless `Readdressing` has added a `former` one. */
    public const RECORD = ['on' => true];

    public function __construct(SentCodes $codes, private readonly Mailer $mailer)
    {
        parent::__construct($codes);
    }

    public function id(): string
    {
        return self::ID;
    }

    public function label(): string
    {
        return __('Email', 'repute');
    }

    public function description(): string
    {
        return __('Codes sent to the address of your account.', 'repute');
    }

    public function draft(WP_User $user, array $record, string $input): array
    {
        $this->prepare($user, self::RECORD);
        return self::RECORD;
    }

    public function destination(WP_User $user, array $record): string
    {
        return (string) ($record['former'] ?? $user->user_email);
    }

    /** @param array<array-key, mixed> $record */
    public function isOutdated(WP_User $user, array $record): bool
    {
        return $this->destination($user, $record) !== $user->user_email;
    }

    protected function mask(string $destination): string
    {
        return (string) preg_replace('/(?<=^.)[^@]*/u', '•••', $destination);
    }

    protected function deliver(WP_User $user, string $destination, string $code, int $minutes): void
    {
        $send = fn (): bool => $this->mailer->send(
            $destination,
            __('Your verification code', 'repute'),
            self::text($user, $code, $minutes),
        );
        if (!Language::during(get_user_locale($user), $send)) {
            throw new Refused(__('The site could not send the email.', 'repute'), 'not_sent', 503);
        }
    }

    private static function text(WP_User $user, string $code, int $minutes): string
    {
        return implode("\n\n", [
            /* translators: 1: user name, 2: site address */
            sprintf(__('The code for %1$s on %2$s is:', 'repute'), $user->user_login, home_url()),
            $code,
            /* translators: %d: number of minutes */
            sprintf(_n('It is valid for %d minute.', 'It is valid for %d minutes.', $minutes, 'repute'), $minutes),
            __('If you did not ask for it, someone else knows your password. Change it.', 'repute'),
        ]);
    }
}
