<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Methods;

/** What a method shows and asks, whatever the page. All texts are plain. */
final class Prompt
{
    /**
     * @param array<string, mixed> $options For the browser's WebAuthn call.
     * @param list<string> $codes To be shown for keeping.
     */
    public function __construct(
        public readonly string $text,
        public readonly Field $field,
        public readonly string $qrCode = '',
        public readonly string $secret = '',
        public readonly array $options = [],
        public readonly array $codes = [],
    ) {
    }
}
