<?php

declare(strict_types=1);

namespace Repute\Http;

use WP_REST_Response;

/** An error in the shape of WordPress's own, which cannot carry `Retry-After`. */
final class RestError
{
    /** @param array<string, mixed> $data */
    public static function of(
        int $status,
        string $code,
        string $message,
        int $retryAfter,
        array $data = [],
    ): WP_REST_Response {
        return new WP_REST_Response(
            ['code' => $code, 'message' => $message, 'data' => ['status' => $status, ...$data]],
            $status,
            $retryAfter === 0 ? [] : ['Retry-After' => (string) $retryAfter],
        );
    }
}
