<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use RuntimeException;

/** Why a step did not succeed. The message is translated plain text for the user. */
final class Refused extends RuntimeException
{
    public const EXPIRED = 'invalid_token';

    /** @param string $reason With `repute_2fa_` in front, the error code of the REST routes. */
    public function __construct(
        string $message,
        public readonly string $reason = 'invalid_request',
        public readonly int $status = 400,
        public readonly int $retryAfter = 0,
    ) {
        parent::__construct($message);
    }

    public static function expired(): self
    {
        $message = __('This login has expired or is already finished. Log in again.', 'repute');
        return new self($message, self::EXPIRED, 401);
    }

    public static function unavailableMethod(): self
    {
        return new self(__('This method is not available for your account.', 'repute'), 'invalid_method');
    }

    public static function wait(string $cause, int $seconds): self
    {
        $seconds = max(1, $seconds);
        /* translators: 1: a sentence that gives the cause, 2: a length of time */
        $message = sprintf(__('%1$s Try again in %2$s.', 'repute'), $cause, human_time_diff(1, 1 + $seconds));
        return new self($message, 'rate_limited', 429, $seconds);
    }
}
