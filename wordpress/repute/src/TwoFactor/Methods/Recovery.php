<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Methods;

use WP_User;

/** Single-use codes. With 80 bits each they need no key, so they outlive a change of the site's keys. */
final class Recovery extends Method
{
    public const ID = 'recovery';
    public const FEW = 3;

    private const COUNT = 10;

    public function id(): string
    {
        return self::ID;
    }

    public function label(): string
    {
        return __('Recovery codes', 'repute');
    }

    public function description(): string
    {
        return __('For when your other methods are out of reach. You get them with the first.', 'repute');
    }

    public function draft(WP_User $user, array $record, string $input): array
    {
        $code = static fn (): string => implode('-', str_split(Base32::encode(random_bytes(10)), 4));
        return array_map($code, range(1, self::COUNT));
    }

    public function setupPrompt(WP_User $user, array $draft): Prompt
    {
        $text = __('Keep these recovery codes safe. Each lets you in once, and they are not shown again.', 'repute');
        return new Prompt($text, Field::None, codes: array_values(array_filter($draft, is_string(...))));
    }

    public function confirm(WP_User $user, array $record, array $draft, string $answer, string $name): array
    {
        return ['hashes' => array_map(static fn (mixed $code): string => self::hash($user, (string) $code), $draft)];
    }

    public function prompt(WP_User $user, array $record): Prompt
    {
        return new Prompt(__('Enter one of the recovery codes that you saved.', 'repute'), Field::RecoveryCode);
    }

    public function verify(WP_User $user, array $record, string $answer): ?array
    {
        $given = self::hash($user, $answer);
        $hashes = (array) ($record['hashes'] ?? []);
        $others = array_filter($hashes, static fn (mixed $hash): bool => !hash_equals((string) $hash, $given));
        return $others === $hashes ? null : ['hashes' => array_values($others)];
    }

    /** @param array<array-key, mixed> $record */
    public function left(array $record): int
    {
        return count((array) ($record['hashes'] ?? []));
    }

    public function items(WP_User $user, array $record): array
    {
        $left = $this->left($record);
        /* translators: %d: number of codes */
        return ['codes' => sprintf(_n('%d code left', '%d codes left', $left, 'repute'), $left)];
    }

    public function works(WP_User $user, array $record): bool
    {
        return $this->left($record) > 0;
    }

    public function isGuessable(): bool
    {
        return false;
    }

    /** Case and separators do not matter, nor does a digit typed for the letter that it resembles. */
    private static function hash(WP_User $user, string $code): string
    {
        $letters = strtr(strtoupper((string) preg_replace('/[^a-z\d]/i', '', $code)), '018', 'OIB');
        return hash('sha256', "{$user->ID} $letters");
    }
}
