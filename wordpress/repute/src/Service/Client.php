<?php

declare(strict_types=1);

namespace Repute\Service;

use Repute\Plugin;
use Repute\Settings\Settings;
use WP_Error;

/** Calls the server's API. In local mode it calls nobody, except to test a connection. */
final class Client
{
    /** The settings that say who is called, and as whom. */
    public const SETTINGS = ['mode', 'service_url', 'api_key'];

    private const MAX_ANSWER = 8 * 1024 * 1024;

    public function __construct(private readonly Settings $settings)
    {
    }

    /**
     * @param string $path Below `/api/v2`, such as `/check`.
     * @param array<string, int|string> $query
     * @param array<string, string> $headers
     */
    public function get(string $path, array $query = [], int $timeout = 10, array $headers = []): Response
    {
        $target = $query === [] ? $path : "$path?" . http_build_query($query);
        return $this->call($target, ['method' => 'GET', 'timeout' => $timeout], $headers);
    }

    /** @param array<string, int|string> $fields */
    public function postForm(string $path, array $fields, int $timeout = 10): Response
    {
        return $this->call($path, ['method' => 'POST', 'timeout' => $timeout, 'body' => $fields], []);
    }

    /** @param array<string, mixed> $body */
    public function postJson(string $path, array $body, int $timeout = 10): Response
    {
        $request = ['method' => 'POST', 'timeout' => $timeout, 'body' => wp_json_encode($body)];
        return $this->call($path, $request, ['Content-Type' => 'application/json']);
    }

    /** Tries a server and key that need not be stored yet. On success `data()` describes the key. */
    public function verify(string $serviceUrl, string $key): Response
    {
        return $this->send(self::root($serviceUrl) . '/api/v2/verify-key', ['timeout' => 10], ['X-Key' => $key]);
    }

    /** People paste the address with and without the API's path. */
    public static function root(string $serviceUrl): string
    {
        return (string) preg_replace('~(/api/v2)?/*$~D', '', $serviceUrl, 1);
    }

    /**
     * @param array<string, mixed> $request
     * @param array<string, string> $headers
     */
    private function call(string $target, array $request, array $headers): Response
    {
        if (!$this->settings->isCommunity()) {
            return Response::failure(__('The plugin is in local mode.', 'repute'));
        }
        $url = self::root($this->settings->string('service_url')) . "/api/v2$target";
        return $this->send($url, $request, [...$headers, 'X-Key' => $this->settings->string('api_key')]);
    }

    /**
     * @param array<string, mixed> $request
     * @param array<string, string> $headers
     */
    private function send(string $url, array $request, array $headers): Response
    {
        $site = untrailingslashit(network_home_url());
        $answer = wp_remote_request($url, [
            ...$request,
            'headers' => [...$headers, 'Accept' => 'application/json', 'X-Rip-Site' => $site],
            'user-agent' => 'Repute-WordPress/' . Plugin::VERSION,
            // A redirect would carry the key to another host.
            'redirection' => 0,
            'limit_response_size' => self::MAX_ANSWER,
        ]);
        if ($answer instanceof WP_Error) {
            return Response::failure($answer->get_error_message());
        }
        $kept = [];
        foreach (['etag', 'retry-after'] as $name) {
            $value = wp_remote_retrieve_header($answer, $name);
            if (is_string($value) && $value !== '') {
                $kept[$name] = $value;
            }
        }
        $json = wp_remote_retrieve_body($answer);
        $body = str_starts_with(ltrim($json), '{') ? (array) json_decode($json, true, 32) : [];
        return new Response((int) wp_remote_retrieve_response_code($answer), $body, $kept);
    }
}
