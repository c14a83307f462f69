<?php

declare(strict_types=1);

namespace ReputePro;

use Repute\Service\Client;
use RuntimeException;

/** A list as the server last gave it. */
final class ServerList
{
    /** @param list<mixed> $items */
    private function __construct(public readonly array $items, public readonly string $etag)
    {
    }

    /**
     * @param string $name What the answer must call itself. Any other list would block the wrong people.
     * @return self|null Null if the list still has that ETag.
     * @throws RuntimeException With the HTTP status as its code.
     */
    public static function fetch(Client $client, string $path, string $name, string $etag): ?self
    {
        $response = $client->get($path, timeout: 20, headers: $etag === '' ? [] : ['If-None-Match' => $etag]);
        if ($response->status === 304 && $etag !== '') {
            return null;
        }
        if (!$response->isSuccess()) {
            throw new RuntimeException($response->message(), $response->status);
        }
        $items = $response->body['data'] ?? null;
        $meta = (array) ($response->body['meta'] ?? []);
        if (($meta['list'] ?? null) !== $name || !is_array($items) || !array_is_list($items)) {
            /* translators: %s: the name of a list */
            throw new RuntimeException(sprintf(__('The answer is not the "%s" list.', 'repute-pro'), $name));
        }
        return new self($items, $response->headers['etag'] ?? '');
    }
}
