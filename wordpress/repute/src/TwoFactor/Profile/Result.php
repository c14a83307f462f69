<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Profile;

use Repute\TwoFactor\Methods\Prompt;

/** What the section shows after a button was pressed. */
final class Result
{
    /** @param Prompt|null $setup The step of a set-up under way, which takes the place of the overview. */
    public function __construct(
        public readonly string $message = '',
        public readonly bool $isError = false,
        public readonly ?Prompt $setup = null,
        public readonly string $methodId = '',
        public readonly ?Prompt $codes = null,
    ) {
    }
}
