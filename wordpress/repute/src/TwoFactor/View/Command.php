<?php

declare(strict_types=1);

namespace Repute\TwoFactor\View;

/** What the pressed button asks for, such as `remove:webauthn:KEY`. */
final class Command
{
    public const FIELD = 'repute_do';

    private function __construct(
        public readonly string $verb,
        public readonly string $subject,
        public readonly string $item,
    ) {
    }

    /** The verb is empty if nothing was posted. */
    public static function posted(): self
    {
        $value = $_POST[self::FIELD] ?? '';
        $parts = explode(':', is_string($value) ? $value : '', 3);
        return new self($parts[0], $parts[1] ?? '', $parts[2] ?? '');
    }

    public function isSetup(): bool
    {
        return $this->verb === 'begin' || $this->verb === 'finish';
    }
}
