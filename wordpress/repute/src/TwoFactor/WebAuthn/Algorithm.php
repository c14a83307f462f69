<?php

declare(strict_types=1);

namespace Repute\TwoFactor\WebAuthn;

use SodiumException;

/** The signature algorithms, by their COSE numbers, in our order of preference. */
enum Algorithm: int
{
    case Es256 = -7;
    case Ed25519 = -8;
    case Rs256 = -257;

    /** The DER of the key's algorithm identifier. */
    private const P256 = '301306072a8648ce3d020106082a8648ce3d030107';
    private const RSA = '300d06092a864886f70d0101010500';

    /**
     * @param array<array-key, mixed> $cose A COSE key: 1 is its type, and the negative labels depend on that.
     * @return string The key as `verifies()` takes it.
     * @throws Rejected
     */
    public function publicKey(array $cose): string
    {
        $part = static function (int $label, int $least, int $most) use ($cose): string {
            $bytes = $cose[$label] ?? null;
            $fits = is_string($bytes) && strlen($bytes) >= $least && strlen($bytes) <= $most;
            return $fits ? $bytes : throw new Rejected('key');
        };
        $curve = is_int($cose[-1] ?? null) ? $cose[-1] : null;
        return match ([$this, $cose[1] ?? null, $curve]) {
            [self::Ed25519, 1, 6] => Base64Url::encode($part(-2, 32, 32)),
            [self::Es256, 2, 1] => self::pem(self::P256, "\x04" . $part(-2, 32, 32) . $part(-3, 32, 32)),
            [self::Rs256, 3, null] => self::pem(
                self::RSA,
                self::der(0x30, self::integer($part(-1, 256, 1024)) . self::integer($part(-2, 1, 4))),
            ),
            default => throw new Rejected('key'),
        };
    }

    public function verifies(string $publicKey, string $message, string $signature): bool
    {
        if ($this !== self::Ed25519) {
            return openssl_verify($message, $signature, $publicKey, OPENSSL_ALGO_SHA256) === 1;
        }
        try {
            return sodium_crypto_sign_verify_detached($signature, $message, Base64Url::decode($publicKey));
        } catch (SodiumException) {
            return false;
        }
    }

    private static function pem(string $identifier, string $key): string
    {
        $der = self::der(0x30, (string) hex2bin($identifier) . self::der(0x03, "\0$key"));
        $lines = chunk_split(base64_encode($der), 64, "\n");
        $pem = "-----BEGIN PUBLIC KEY-----\n$lines-----END PUBLIC KEY-----\n";
        return openssl_pkey_get_public($pem) === false ? throw new Rejected('key') : $pem;
    }

    private static function integer(string $bytes): string
    {
        $bytes = ltrim($bytes, "\0");
        return self::der(0x02, $bytes === '' || ord($bytes[0]) > 0x7f ? "\0$bytes" : $bytes);
    }

    private static function der(int $tag, string $content): string
    {
        $long = ltrim(pack('n', strlen($content)), "\0");
        $length = strlen($content) < 0x80 ? chr(strlen($content)) : chr(0x80 | strlen($long)) . $long;
        return chr($tag) . $length . $content;
    }
}
