<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use SodiumException;
use WP_User;

/** Encrypts secrets at rest. A sealed value opens only for the user whose it is. */
final class Vault
{
    private const NONCE_BYTES = 24;

    public function seal(WP_User $user, string $secret): string
    {
        $nonce = random_bytes(self::NONCE_BYTES);
        $sealed = sodium_crypto_aead_xchacha20poly1305_ietf_encrypt($secret, "{$user->ID}", $nonce, self::keys()[0]);
        return base64_encode($nonce . $sealed);
    }

    /** Null if the key has changed since. */
    public function open(WP_User $user, mixed $sealed): ?string
    {
        $bytes = is_string($sealed) ? (string) base64_decode($sealed, true) : '';
        [$nonce, $body] = [substr($bytes, 0, self::NONCE_BYTES), substr($bytes, self::NONCE_BYTES)];
        foreach (self::keys() as $key) {
            try {
                $secret = sodium_crypto_aead_xchacha20poly1305_ietf_decrypt($body, "{$user->ID}", $nonce, $key);
            } catch (SodiumException) {
                continue;
            }
            if ($secret !== false) {
                return $secret;
            }
        }
        return null;
    }

    /** @return non-empty-list<string> The salt stays a key to open with, so that adding the constant loses nothing. */
    private static function keys(): array
    {
        $derive = static fn (string $source): string => hash_hmac('sha256', 'repute second factor', $source, true);
        $salted = $derive(wp_salt('secure_auth'));
        $own = defined('REPUTE_ENCRYPTION_KEY') ? (string) constant('REPUTE_ENCRYPTION_KEY') : '';
        return $own === '' ? [$salted] : [$derive($own), $salted];
    }
}
