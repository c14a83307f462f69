<?php

declare(strict_types=1);

namespace Repute\Forms;

enum Verdict: string
{
    /** The trap is empty, and the script's field is there. */
    case Proved = 'proved';
    /** The trap is empty, but no script ran. */
    case Failed = 'failed';
    case Tripped = 'tripped';
    /** The form had no trap: it came from an old cached page, or from no page at all. */
    case Absent = 'absent';

    /** @param array<array-key, mixed> $fields */
    public static function of(array $fields, string $trap, string $proof): self
    {
        return match (true) {
            !array_key_exists($trap, $fields) => self::Absent,
            $fields[$trap] !== '' => self::Tripped,
            isset($fields[$proof]) => self::Proved,
            default => self::Failed,
        };
    }

    public function passes(bool $strict): bool
    {
        return $this === self::Proved || ($this === self::Absent && !$strict);
    }

    public function message(): string
    {
        return match ($this) {
            self::Failed => __('This form needs JavaScript. Switch it on, reload the page and try again.', 'repute'),
            default => __('This form could not be accepted. Reload the page and try again.', 'repute'),
        };
    }
}
