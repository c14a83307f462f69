<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Methods;

use Repute\Clock;
use Repute\TwoFactor\Vault;
use WP_User;

/** Codes from an authenticator app, after RFC 6238. */
final class Totp extends Method
{
    private const STEP_SECONDS = 30;
    private const SECRET_BYTES = 20;

    public function __construct(private readonly Vault $vault, private readonly Clock $clock)
    {
    }

    public function id(): string
    {
        return 'totp';
    }

    public function label(): string
    {
        return __('Authenticator app', 'repute');
    }

    public function description(): string
    {
        return __('Codes from an app on your phone, or from your password manager.', 'repute');
    }

    public function draft(WP_User $user, array $record, string $input): array
    {
        return ['secret' => $this->vault->seal($user, random_bytes(self::SECRET_BYTES))];
    }

    public function setupPrompt(WP_User $user, array $draft): Prompt
    {
        $secret = Base32::encode((string) $this->vault->open($user, $draft['secret'] ?? null));
        $issuer = rawurlencode((string) wp_parse_url(network_home_url(), PHP_URL_HOST));
        return new Prompt(
            __('Scan this with your authenticator app, then enter the code that it shows.', 'repute'),
            Field::Digits,
            qrCode: "otpauth://totp/$issuer:" . rawurlencode($user->user_login) . "?secret=$secret&issuer=$issuer",
            secret: implode(' ', str_split($secret, 4)),
        );
    }

    public function confirm(WP_User $user, array $record, array $draft, string $answer, string $name): ?array
    {
        return $this->verify($user, $draft, $answer);
    }

    public function prompt(WP_User $user, array $record): Prompt
    {
        return new Prompt(__('Enter the code from your authenticator app.', 'repute'), Field::Digits);
    }

    /** Sealing the secret again moves it to the newest key. */
    public function verify(WP_User $user, array $record, string $answer): ?array
    {
        $secret = $this->vault->open($user, $record['secret'] ?? null);
        $now = intdiv($this->clock->now(), self::STEP_SECONDS);
        $last = (int) ($record['step'] ?? 0);
        $code = (string) preg_replace('/\s/', '', $answer);
        foreach ([$now + 1, $now, $now - 1] as $step) {
            if ($secret !== null && $step > $last && hash_equals(self::code($secret, $step), $code)) {
                return ['secret' => $this->vault->seal($user, $secret), 'step' => $step];
            }
        }
        return null;
    }

    public function items(WP_User $user, array $record): array
    {
        return ['app' => __('Active', 'repute')];
    }

    public function works(WP_User $user, array $record): bool
    {
        return $this->vault->open($user, $record['secret'] ?? null) !== null;
    }

    private static function code(string $secret, int $step): string
    {
        $mac = hash_hmac('sha1', pack('J', $step), $secret, true);
        $number = (int) hexdec(bin2hex(substr($mac, ord($mac[19]) & 0xf, 4))) & 0x7fff_ffff;
        return sprintf('%06d', $number % 1_000_000);
    }
}
