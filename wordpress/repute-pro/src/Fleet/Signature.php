<?php

declare(strict_types=1);

namespace ReputePro\Fleet;

use SodiumException;

/** Ed25519, with keys and signatures in standard base64. */
final class Signature
{
    public static function isKey(string $key): bool
    {
        return self::decode($key, SODIUM_CRYPTO_SIGN_PUBLICKEYBYTES) !== null;
    }

    public static function isValid(string $signature, string $message, string $key): bool
    {
        $signature = self::decode($signature, SODIUM_CRYPTO_SIGN_BYTES);
        $key = self::decode($key, SODIUM_CRYPTO_SIGN_PUBLICKEYBYTES);
        try {
            return $signature !== null && $key !== null
                && sodium_crypto_sign_verify_detached($signature, $message, $key);
        } catch (SodiumException) {
            // Without the extension, WordPress's stand-in throws where libsodium says no.
            return false;
        }
    }

    private static function decode(string $text, int $length): ?string
    {
        $bytes = (string) base64_decode($text, true);
        return strlen($bytes) === $length && base64_encode($bytes) === $text ? $bytes : null;
    }
}
