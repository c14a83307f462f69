<?php

declare(strict_types=1);

namespace Repute\Mail;

use Repute\Service\Client;

/** Hands mail to the Repute server, for sites that cannot send any themselves. */
final class RelayMail implements Provider
{
    private const TIMEOUT = 5;

    public function __construct(private readonly Client $client)
    {
    }

    public function name(): string
    {
        return 'relay';
    }

    public function send(string $recipient, string $subject, string $html, string $text, array $headers): bool
    {
        return $this->client->postJson('/relay-mail', [
            'recipient' => $recipient,
            'subject' => $subject,
            'body_html' => $html,
            'body_text' => $text,
            'headers' => $headers,
            'site_url' => network_home_url(),
        ], self::TIMEOUT)->isSuccess();
    }
}
