<?php

declare(strict_types=1);

namespace Repute\TwoFactor\WebAuthn;

/** Authenticator data that was made for this site, with the user present. */
final class AuthenticatorData
{
    private const PRESENT = 0x01;
    private const VERIFIED = 0x04;
    private const HAS_KEY = 0x40;
    private const HAS_EXTENSIONS = 0x80;

    /** @param array<array-key, mixed> $key In COSE's form. It and the id come only with a registration. */
    private function __construct(
        public readonly int $counter,
        public readonly string $credentialId,
        public readonly array $key,
    ) {
    }

    /** @throws Rejected */
    public static function read(string $bytes): self
    {
        $reader = new Cbor($bytes);
        Rejected::unless(hash_equals(hash('sha256', RelyingParty::id(), true), $reader->take(32)), 'relying_party');
        $flags = $reader->number(1);
        Rejected::unless(($flags & self::PRESENT) !== 0, 'presence');
        $mustVerify = RelyingParty::userVerification() === 'required';
        Rejected::unless(($flags & self::VERIFIED) !== 0 || !$mustVerify, 'verification');
        $counter = $reader->number(4);
        [$id, $key] = ['', []];
        if (($flags & self::HAS_KEY) !== 0) {
            // The model of the authenticator, which we do not judge.
            $reader->take(16);
            $id = $reader->take($reader->number(2));
            $key = $reader->map();
        }
        if (($flags & self::HAS_EXTENSIONS) !== 0) {
            $reader->map();
        }
        $reader->end();
        return new self($counter, $id, $key);
    }
}
