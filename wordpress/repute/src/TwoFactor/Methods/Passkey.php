<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Methods;

use Repute\Clock;
use Repute\Storage\Text;
use Repute\TwoFactor\Refused;
use Repute\TwoFactor\WebAuthn\Base64Url;
use Repute\TwoFactor\WebAuthn\Ceremonies;
use Repute\TwoFactor\WebAuthn\Credential;
use Repute\TwoFactor\WebAuthn\RelyingParty;
use WP_User;

/** Passkeys and security keys. The record holds the user's handle, and the keys by their id. */
final class Passkey extends Method
{
    public const ID = 'webauthn';

    private const MOST_KEYS = 20;

    public function __construct(private readonly Ceremonies $ceremonies, private readonly Clock $clock)
    {
    }

    public function id(): string
    {
        return self::ID;
    }

    public function label(): string
    {
        return __('Passkey', 'repute');
    }

    public function description(): string
    {
        return __('Your fingerprint, face, screen lock or a security key. It cannot be phished.', 'repute');
    }

    public function isReady(): bool
    {
        return extension_loaded('openssl') && RelyingParty::isSecure();
    }

    public function draft(WP_User $user, array $record, string $input): array
    {
        if (count(self::keys($record)) >= self::MOST_KEYS) {
            /* translators: %d: number of passkeys */
            throw new Refused(sprintf(__('You can have %d passkeys. Remove one first.', 'repute'), self::MOST_KEYS));
        }
        return ['handle' => Base64Url::encode(random_bytes(32)), ...$record];
    }

    public function setupPrompt(WP_User $user, array $draft): Prompt
    {
        $options = $this->ceremonies->creationOptions($user, self::handle($draft), self::localKeys($draft));
        $text = __('Name the passkey so that you will recognise it. Your browser does the rest.', 'repute');
        return new Prompt($text, Field::NewPasskey, options: $options);
    }

    public function confirm(WP_User $user, array $record, array $draft, string $answer, string $name): ?array
    {
        $name = Text::clean(trim($name), 60) ?: $this->label();
        $key = $this->ceremonies->register($user, $answer, $name, $this->clock->now());
        $keys = self::keys($record);
        return $key === null || isset($keys[$key->id]) ? null : self::record($draft, $keys + [$key->id => $key]);
    }

    public function prompt(WP_User $user, array $record): Prompt
    {
        $options = $this->ceremonies->requestOptions($user, self::localKeys($record));
        return new Prompt(__('Confirm that it is you with your passkey.', 'repute'), Field::Passkey, options: $options);
    }

    public function verify(WP_User $user, array $record, string $answer): ?array
    {
        $key = $this->ceremonies->authenticate($user, $answer, self::handle($record), self::localKeys($record));
        return $key === null ? null : self::record($record, array_replace(self::keys($record), [$key->id => $key]));
    }

    public function items(WP_User $user, array $record): array
    {
        return array_map(static fn (Credential $key): string => sprintf(
            /* translators: 1: name of a passkey, 2: date */
            __('%1$s, added on %2$s', 'repute'),
            $key->name,
            (string) wp_date((string) get_option('date_format'), $key->createdAt),
        ), self::keys($record));
    }

    public function without(array $record, string $item): array
    {
        $keys = array_diff_key(self::keys($record), [$item => true]);
        return $keys === [] ? [] : self::record($record, $keys);
    }

    public function works(WP_User $user, array $record): bool
    {
        return self::localKeys($record) !== [];
    }

    public function isGuessable(): bool
    {
        return false;
    }

    public function failure(): string
    {
        return __('The passkey was not accepted.', 'repute');
    }

    /** @param array<array-key, mixed> $record */
    private static function handle(array $record): string
    {
        return (string) ($record['handle'] ?? '');
    }

    /**
     * @param array<array-key, mixed> $record
     * @return array<string, Credential>
     */
    private static function keys(array $record): array
    {
        $read = static fn (mixed $key): Credential => Credential::fromArray((array) $key);
        /** @var array<string, Credential> */
        return array_column(array_map($read, (array) ($record['keys'] ?? [])), null, 'id');
    }

    /**
     * @param array<array-key, mixed> $record
     * @return array<string, Credential> A key made under another domain cannot answer here.
     */
    private static function localKeys(array $record): array
    {
        $here = RelyingParty::id();
        return array_filter(self::keys($record), static fn (Credential $key): bool => $key->rpId === $here);
    }

    /**
     * @param array<array-key, mixed> $base
     * @param array<string, Credential> $keys
     * @return array<string, mixed>
     */
    private static function record(array $base, array $keys): array
    {
        return ['handle' => self::handle($base), 'keys' => array_map(get_object_vars(...), array_values($keys))];
    }
}
