<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Methods;

use Repute\TwoFactor\Refused;
use WP_User;

/**
 * One kind of second factor. A method says what a user's record means, and others store it. A draft is
 * what it must remember between the start and the end of a set-up.
 *
 * @psalm-type Data = array<array-key, mixed>
 */
abstract class Method
{
    /** The `$method` of hooks and routes: small letters and underscores. */
    abstract public function id(): string;

    abstract public function label(): string;

    abstract public function description(): string;

    /**
     * @param Data $record Empty for a user who does not have the method yet.
     * @param string $input What the user typed so far, if the method asks for anything.
     * @return Data
     * @throws Refused
     */
    abstract public function draft(WP_User $user, array $record, string $input): array;

    /** @param Data $draft */
    abstract public function setupPrompt(WP_User $user, array $draft): Prompt;

    /**
     * @param Data $record
     * @param Data $draft
     * @return Data|null The new record, or null for a wrong answer.
     */
    abstract public function confirm(WP_User $user, array $record, array $draft, string $answer, string $name): ?array;

    /** @param Data $record */
    abstract public function prompt(WP_User $user, array $record): Prompt;

    /**
     * @param Data $record
     * @return Data|null A record that refuses this answer from now on, or null for a wrong one.
     */
    abstract public function verify(WP_User $user, array $record, string $answer): ?array;

    /**
     * @param Data $record
     * @return array<string, string> What the user has, in words, by a key for `without()`.
     */
    abstract public function items(WP_User $user, array $record): array;

    /**
     * @param Data $record
     * @return Data Empty if nothing is left.
     */
    public function without(array $record, string $item): array
    {
        return [];
    }

    /**
     * Gets the user what they need to answer.
     *
     * @param Data $record
     * @param bool $again Even if they should have it already.
     * @throws Refused
     */
    public function prepare(WP_User $user, array $record, bool $again = false): void
    {
    }

    /** Whether the site has what the method needs. */
    public function isReady(): bool
    {
        return true;
    }

    /** @param Data $record */
    public function works(WP_User $user, array $record): bool
    {
        return true;
    }

    public function isGuessable(): bool
    {
        return true;
    }

    public function failure(): string
    {
        return __('That code is wrong, has expired or was already used.', 'repute');
    }
}
