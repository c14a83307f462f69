<?php

declare(strict_types=1);

namespace Repute\TwoFactor\WebAuthn;

use UnexpectedValueException;

/** A response is malformed or fails a check. The message names the check, for the log. */
final class Rejected extends UnexpectedValueException
{
    /** @throws self */
    public static function unless(bool $condition, string $check): void
    {
        if (!$condition) {
            throw new self($check);
        }
    }
}
