<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Methods;

use Repute\TwoFactor\Refused;
use WP_User;

/** What codes by mail and by text message have in common. */
abstract class SentCodeMethod extends Method
{
    public function __construct(private readonly SentCodes $codes)
    {
    }

    /** @param array<array-key, mixed> $record */
    abstract public function destination(WP_User $user, array $record): string;

    /** Enough for the owner to recognise, and too little for a thief of the password. */
    abstract protected function mask(string $destination): string;

    /** @throws Refused */
    abstract protected function deliver(WP_User $user, string $destination, string $code, int $minutes): void;

    public function prepare(WP_User $user, array $record, bool $again = false): void
    {
        $destination = $this->destination($user, $record);
        if ($again || !$this->codes->isWaiting($user, $this->id(), $destination)) {
            $deliver = fn (string $code, int $minutes) => $this->deliver($user, $destination, $code, $minutes);
            $this->codes->send($user, $this->id(), $destination, $deliver);
        }
    }

    public function setupPrompt(WP_User $user, array $draft): Prompt
    {
        return new Prompt($this->prompt($user, $draft)->text, Field::Digits);
    }

    public function confirm(WP_User $user, array $record, array $draft, string $answer, string $name): ?array
    {
        return $this->verify($user, $draft, $answer);
    }

    public function prompt(WP_User $user, array $record): Prompt
    {
        $destination = $this->destination($user, $record);
        $text = $this->codes->isWaiting($user, $this->id(), $destination)
            /* translators: %s: part of an email address or phone number */
            ? __('Enter the code that was sent to %s.', 'repute')
            /* translators: %s: part of an email address or phone number */
            : __('You need a new code for %s.', 'repute');
        return new Prompt(sprintf($text, $this->mask($destination)), Field::SentDigits);
    }

    public function verify(WP_User $user, array $record, string $answer): ?array
    {
        return $this->codes->spend($user, $this->id(), $this->destination($user, $record), $answer) ? $record : null;
    }

    public function items(WP_User $user, array $record): array
    {
        return ['destination' => $this->mask($this->destination($user, $record))];
    }

    public function works(WP_User $user, array $record): bool
    {
        return $this->destination($user, $record) !== '';
    }
}
