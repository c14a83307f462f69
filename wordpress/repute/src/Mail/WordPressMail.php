<?php

declare(strict_types=1);

namespace Repute\Mail;

use PHPMailer\PHPMailer\PHPMailer;

final class WordPressMail implements Provider
{
    public function name(): string
    {
        return 'wordpress';
    }

    /** The text is the message and the HTML is added late, so a plugin that replaces PHPMailer sends the text. */
    public function send(string $recipient, string $subject, string $html, string $text, array $headers): bool
    {
        $addHtml = static function (PHPMailer $mailer) use ($html, $text): void {
            $mailer->isHTML();
            $mailer->Body = $html;
            $mailer->AltBody = $text;
        };
        $lines = array_map(static fn (string $name): string => "$name: {$headers[$name]}", array_keys($headers));
        add_action('phpmailer_init', $addHtml);
        try {
            // Through `pre_wp_mail`, a plugin can answer with anything.
            return !empty(wp_mail($recipient, $subject, $text, $lines));
        } finally {
            remove_action('phpmailer_init', $addHtml);
        }
    }
}
