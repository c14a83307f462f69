<?php

declare(strict_types=1);

namespace Repute\Mail;

/** A way to deliver the plugin's mail. `repute_mail_provider` takes any implementation. */
interface Provider
{
    /** A short identifier, for the error log. */
    public function name(): string;

    /**
     * @param array<string, string> $headers Values by name.
     * @return bool Whether the message was accepted for delivery.
     */
    public function send(string $recipient, string $subject, string $html, string $text, array $headers): bool;
}
