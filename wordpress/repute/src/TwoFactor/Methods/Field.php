<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Methods;

/** What a prompt asks for. */
enum Field
{
    case Digits;
    case SentDigits;
    case RecoveryCode;
    case Phone;
    case Passkey;
    case NewPasskey;
    case None;
}
