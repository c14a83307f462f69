<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Closure;
use Repute\Clock;
use WP_User;

/**
 * Open challenges. The number in front of a token only says whose records to search: the user is the
 * one in whose records its hash is found. The hash covers the password, so a new one ends them all.
 */
final class Challenges
{
    /** For each purpose, so that a thief's logins cannot push out the owner's password reset. */
    private const MOST_OPEN = 25;

    public function __construct(private readonly Store $store, private readonly Clock $clock)
    {
    }

    public function open(WP_User $user, Purpose $purpose, bool $remember = false): Challenge
    {
        $token = "{$user->ID}." . bin2hex(random_bytes(32));
        $entry = ['purpose' => $purpose->value, 'until' => $this->clock->now() + $purpose->seconds()];
        $this->put($user, $token, [...$entry, 'remember' => $remember]);
        return new Challenge($token, $user, $purpose, $remember);
    }

    public function find(string $token): ?Challenge
    {
        $isWellFormed = preg_match('/^\d{1,18}\.[0-9a-f]{64}$/D', $token) === 1;
        $user = $isWellFormed ? get_userdata((int) strtok($token, '.')) : false;
        if ($user === false) {
            return null;
        }
        $entry = $this->entry($user, $token);
        $purpose = Purpose::tryFrom((string) ($entry['purpose'] ?? ''));
        return $purpose?->allowsMisses((int) ($entry['misses'] ?? 0)) === true
            ? new Challenge($token, $user, $purpose, ($entry['remember'] ?? false) === true)
            : null;
    }

    /**
     * Runs the work while the challenge is certain to be open, and closes it unless the work throws.
     *
     * @param Closure(): void $work
     * @throws Refused
     */
    public function spend(Challenge $challenge, ?Closure $work = null): void
    {
        $this->store->exclusively($challenge->user, function () use ($challenge, $work): void {
            if ($this->find($challenge->token) === null) {
                throw Refused::expired();
            }
            if ($work !== null) {
                $work();
            }
            $this->put($challenge->user, $challenge->token, []);
        });
    }

    public function countMiss(Challenge $challenge): void
    {
        $entry = $this->entry($challenge->user, $challenge->token);
        $this->put($challenge->user, $challenge->token, [...$entry, 'misses' => (int) ($entry['misses'] ?? 0) + 1]);
    }

    public function closeAll(WP_User $user): void
    {
        $this->store->set($user, 'challenges', []);
    }

    /** @return array<array-key, mixed> */
    private function entry(WP_User $user, string $token): array
    {
        $entry = (array) ($this->store->get($user, 'challenges')[self::hash($user, $token)] ?? []);
        return $this->isRunning($entry) ? $entry : [];
    }

    /** @param array<array-key, mixed> $entry */
    private function put(WP_User $user, string $token, array $entry): void
    {
        $this->store->exclusively($user, function () use ($user, $token, $entry): void {
            $entries = [...$this->store->get($user, 'challenges'), self::hash($user, $token) => $entry];
            $running = array_filter($entries, $this->isRunning(...));
            $isAlike = static fn (mixed $other): bool
                => is_array($other) && ($other['purpose'] ?? '') === ($entry['purpose'] ?? null);
            $surplus = array_slice(array_filter($running, $isAlike), 0, -self::MOST_OPEN);
            $this->store->set($user, 'challenges', array_diff_key($running, $surplus));
        });
    }

    private function isRunning(mixed $entry): bool
    {
        return is_array($entry) && (int) ($entry['until'] ?? 0) > $this->clock->now();
    }

    /** The user is read anew, because WordPress may have rehashed the password during this login. */
    private static function hash(WP_User $user, string $token): string
    {
        return hash_hmac('sha256', $token, (new WP_User($user->ID))->user_pass);
    }
}
