<?php

declare(strict_types=1);

namespace Repute\Service;

/** An answer of the server, or the lack of one: then the status is 0. */
final class Response
{
    /**
     * @param array<array-key, mixed> $body The decoded JSON; empty if it was none.
     * @param array<string, string> $headers By lower-case name.
     */
    public function __construct(
        public readonly int $status,
        public readonly array $body = [],
        public readonly array $headers = [],
    ) {
    }

    public static function failure(string $message): self
    {
        return new self(0, ['message' => $message]);
    }

    /** A 200 that is not JSON comes from something other than the server, such as a parked domain. */
    public function isSuccess(): bool
    {
        return $this->status >= 200 && $this->status < 300 && $this->body !== [];
    }

    /** @return array<array-key, mixed> */
    public function data(): array
    {
        return (array) ($this->body['data'] ?? []);
    }

    /** Plain text from outside: escape it. */
    public function message(): string
    {
        return is_string($this->body['message'] ?? null)
            ? $this->body['message']
            /* translators: %d: HTTP status */
            : sprintf(__('The answer (HTTP %d) is not that of a Repute server.', 'repute'), $this->status);
    }

    /** In seconds, at most a day. */
    public function retryAfter(int $now, int $default): int
    {
        $header = $this->headers['retry-after'] ?? '';
        $seconds = is_numeric($header) ? (int) $header : (int) strtotime($header) - $now;
        return min($seconds > 0 ? $seconds : $default, 86_400);
    }
}
