<?php

declare(strict_types=1);

namespace Repute\TwoFactor\WebAuthn;

/** A registered passkey. Nothing in it is secret. */
final class Credential
{
    public function __construct(
        public readonly string $id,
        public readonly string $name,
        public readonly string $rpId,
        public readonly int $algorithm,
        public readonly string $publicKey,
        public readonly int $counter,
        public readonly int $createdAt,
    ) {
    }

    /** @param array<array-key, mixed> $stored */
    public static function fromArray(array $stored): self
    {
        return new self(
            (string) ($stored['id'] ?? ''),
            (string) ($stored['name'] ?? ''),
            (string) ($stored['rpId'] ?? ''),
            (int) ($stored['algorithm'] ?? 0),
            (string) ($stored['publicKey'] ?? ''),
            (int) ($stored['counter'] ?? 0),
            (int) ($stored['createdAt'] ?? 0),
        );
    }

    public function hasSigned(string $message, string $signature): bool
    {
        return Algorithm::tryFrom($this->algorithm)?->verifies($this->publicKey, $message, $signature) === true;
    }

    /**
     * A counter that does not grow betrays a cloned key. Synced passkeys keep none, and always say zero.
     *
     * @throws Rejected
     */
    public function countedTo(int $counter): self
    {
        Rejected::unless($counter > $this->counter || ($counter === 0 && $this->counter === 0), 'counter');
        return self::fromArray([...get_object_vars($this), 'counter' => $counter]);
    }
}
