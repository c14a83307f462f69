<?php

declare(strict_types=1);

namespace ReputePro\Group;

use Repute\Service\Client;
use Repute\Storage\Cache;

/** The server's names for its threat categories. While it gives none, they go by their ids. */
final class CategoryNames
{
    private const KEY = 'category_names';

    public function __construct(private readonly Client $client, private readonly Cache $cache)
    {
    }

    /** @param list<int> $ids */
    public function of(array $ids): string
    {
        $names = $this->cache->get(self::KEY) ?? $this->fetch();
        return implode(', ', array_map(static fn (int $id): string => (string) ($names[$id] ?? $id), $ids));
    }

    /** @return array<array-key, mixed> By id. */
    private function fetch(): array
    {
        $items = array_filter((array) ($this->client->get('/categories')->body['data'] ?? []), is_array(...));
        $isNamed = static fn (array $item): bool => is_int($item['id'] ?? null) && is_string($item['name'] ?? null);
        $names = array_column(array_filter($items, $isNamed), 'name', 'id');
        $this->cache->set(self::KEY, $names, $names === [] ? 300 : 86_400);
        return $names;
    }
}
