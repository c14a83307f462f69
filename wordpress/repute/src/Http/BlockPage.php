<?php

declare(strict_types=1);

namespace Repute\Http;

use Repute\Filtered;

/** The 403 answer. It loads no theme, script or image, so that refusing is cheap. */
final class BlockPage
{
    /** @return array{html: string, json: string} */
    public function render(string $context, string $reference): array
    {
        $defaults = [
            'doc_title' => __('Access denied', 'repute'),
            'title' => __('Access denied', 'repute'),
            'message' => __('If this is a mistake, send the site\'s owner the reference below.', 'repute'),
            'reason' => self::reason($context),
        ];
        $text = [...$defaults, ...Filtered::labels('repute_blocked_page_strings', $defaults, $context)];
        return ['html' => self::html($text, $reference), 'json' => self::json($text, $context, $reference)];
    }

    public function sendMissing(): never
    {
        Caching::forbid();
        wp_die(esc_html__('Page not found.', 'repute'), '', ['response' => 404]);
        exit;
    }

    public function send(string $context, string $reference): never
    {
        Caching::forbid();
        $wantsJson = self::wantsJson();
        if (!headers_sent()) {
            status_header(403);
            header('Content-Type: ' . ($wantsJson ? 'application/json' : 'text/html') . '; charset=utf-8');
            header('X-Robots-Tag: noindex');
        }
        echo $this->render($context, $reference)[$wantsJson ? 'json' : 'html'];
        exit;
    }

    private static function reason(string $context): string
    {
        return match ($context) {
            'ip_block' => __('Requests from your address are blocked.', 'repute'),
            'reputation' => __('Your address has been reported for abuse.', 'repute'),
            'waf' => __('Your request looks like an attack.', 'repute'),
            'fake_bot' => __('Your request claims to come from a search engine, and does not.', 'repute'),
            'tor' => __('This site takes no logins from the Tor network.', 'repute'),
            default => __('This address is not available.', 'repute'),
        };
    }

    private static function wantsJson(): bool
    {
        return wp_doing_ajax() || wp_is_json_request() || RestRoute::current() !== null;
    }

    /** @param array<string, string> $text */
    private static function json(array $text, string $context, string $reference): string
    {
        return (string) wp_json_encode([
            'code' => 'repute_access_denied',
            'message' => "{$text['reason']} {$text['message']}",
            'data' => ['status' => 403, 'context' => $context, 'reference' => $reference],
        ], JSON_HEX_TAG);
    }

    /** @param array<string, string> $text */
    private static function html(array $text, string $reference): string
    {
        $text = array_map(esc_html(...), $text);
        $attributes = get_language_attributes();
        $label = esc_html__('Reference:', 'repute');
        return <<<HTML
            <!doctype html>
            <html $attributes>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <title>{$text['doc_title']}</title>
            <style>
            :root { color-scheme: light dark; font: 1rem/1.5 system-ui, sans-serif }
            main { max-width: 34rem; margin: 18vh auto; padding: 0 1.5rem }
            </style>
            <main>
            <h1>{$text['title']}</h1>
            <p>{$text['reason']}</p>
            <p>{$text['message']}</p>
            <p>$label <code>$reference</code></p>
            </main>
            </html>
            HTML;
    }
}
