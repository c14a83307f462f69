<?php

declare(strict_types=1);

namespace Repute\TwoFactor\WebAuthn;

use Repute\Clock;
use Repute\TwoFactor\Store;
use WP_User;

/** The random values that passkeys sign. Each is good once, for one user and one kind of ceremony. */
final class Nonces
{
    public const SECONDS = 300;

    private const MOST_OPEN = 25;

    public function __construct(private readonly Store $store, private readonly Clock $clock)
    {
    }

    public function issue(WP_User $user, string $type): string
    {
        $nonce = Base64Url::encode(random_bytes(32));
        $this->store->exclusively($user, function () use ($user, $type, $nonce): void {
            $open = [...$this->open($user), "$type $nonce" => $this->clock->now() + self::SECONDS];
            $this->store->set($user, 'nonces', array_slice($open, -self::MOST_OPEN));
        });
        return $nonce;
    }

    /** The caller holds the user's lock. */
    public function spend(WP_User $user, string $type, string $nonce): bool
    {
        $open = $this->open($user);
        $this->store->set($user, 'nonces', array_diff_key($open, ["$type $nonce" => true]));
        return isset($open["$type $nonce"]);
    }

    /** @return array<array-key, mixed> */
    private function open(WP_User $user): array
    {
        $isRunning = fn (mixed $until): bool => is_int($until) && $until > $this->clock->now();
        return array_filter($this->store->get($user, 'nonces'), $isRunning);
    }
}
