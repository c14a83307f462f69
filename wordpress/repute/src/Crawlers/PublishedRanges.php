<?php

declare(strict_types=1);

namespace Repute\Crawlers;

use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Storage\Cache;

/** The lists of their own ranges that crawlers' operators publish, all in the format that Google began. */
final class PublishedRanges
{
    public function __construct(private readonly Cache $cache)
    {
    }

    /** @return bool|null Null if the list cannot be had. */
    public function contain(string $url, Address $address): ?bool
    {
        $key = 'ranges_' . md5($url);
        /** @var list<string>|null $ranges */
        $ranges = $this->cache->get($key);
        if ($ranges === null) {
            $ranges = self::fetch($url);
            $this->cache->set($key, $ranges, $ranges === [] ? 900 : 86_400);
        }
        return $ranges === [] ? null : Range::anyContains($ranges, $address);
    }

    /** @return list<string> */
    private static function fetch(string $url): array
    {
        $answer = wp_remote_get($url, ['timeout' => 2, 'limit_response_size' => 1024 * 1024]);
        /** @var list<array<string, mixed>> $prefixes */
        $prefixes = (array) (((array) json_decode(wp_remote_retrieve_body($answer), true))['prefixes'] ?? []);
        $ranges = [...array_column($prefixes, 'ipv4Prefix'), ...array_column($prefixes, 'ipv6Prefix')];
        return array_values(array_filter($ranges, is_string(...)));
    }
}
