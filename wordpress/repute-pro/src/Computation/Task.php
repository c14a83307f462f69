<?php

declare(strict_types=1);

namespace ReputePro\Computation;

use Stringable;

/**
 * A signed puzzle, written `id.end.bits.signature`. Its answer is that text, a colon and a number, such
 * that the whole has a SHA-256 with so many leading zero bits.
 */
final class Task implements Stringable
{
    public const SECONDS = 600;
    public const MAX_BITS = 22;

    private const ANSWER = '/^([\da-f]{32})\.(\d{1,12})\.(\d{1,2})\.[\da-f]{64}:\d{1,16}$/D';

    private function __construct(public readonly string $id, public readonly int $end, public readonly int $bits)
    {
    }

    public static function issue(int $bits, int $now): self
    {
        return new self(bin2hex(random_bytes(16)), $now + self::SECONDS, $bits);
    }

    /** Null unless the answer solves a task of this site that has not ended. */
    public static function solvedBy(string $answer, int $now): ?self
    {
        $parts = [];
        if (preg_match(self::ANSWER, $answer, $parts) !== 1) {
            return null;
        }
        $task = new self($parts[1], (int) $parts[2], (int) $parts[3]);
        $isOurs = hash_equals((string) $task, explode(':', $answer)[0]);
        $firstWord = (int) hexdec(substr(hash('sha256', $answer), 0, 6));
        return $isOurs && $task->end > $now && $firstWord >> (24 - $task->bits) === 0 ? $task : null;
    }

    public function __toString(): string
    {
        $terms = "$this->id.$this->end.$this->bits";
        return "$terms." . hash_hmac('sha256', "repute computation $terms", wp_salt('nonce'));
    }
}
