<?php

declare(strict_types=1);

namespace Repute\Crawlers;

use Repute\Filtered;
use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Storage\Cache;

/** Checks a user agent's claim to be a well-known crawler. It may wait for DNS, so ask only when it matters. */
final class Verifier
{
    /** By user-agent pattern: domains of the operator's hosts, its ranges, or the address of its list of them. */
    private const PROOFS = [
        'Googlebot' => ['googlebot.com'],
        'Google-InspectionTool' => ['googlebot.com'],
        'GoogleOther' => ['googlebot.com'],
        'Storebot-Google' => ['googlebot.com'],
        'AdsBot-Google' => ['https://developers.google.com/static/crawling/ipranges/special-crawlers.json'],
        'bingbot' => ['search.msn.com'],
        'Applebot' => ['applebot.apple.com'],
        'YandexBot' => ['yandex.ru', 'yandex.net', 'yandex.com'],
        'DuckDuckBot' => ['https://duckduckgo.com/duckduckbot.json'],
        'GPTBot' => ['https://openai.com/gptbot.json'],
        'OAI-SearchBot' => ['https://openai.com/searchbot.json'],
        'ClaudeBot' => ['https://claude.com/crawling/bots.json'],
        'PerplexityBot' => ['https://www.perplexity.ai/perplexitybot.json'],
    ];

    public function __construct(
        private readonly Cache $cache,
        private readonly ReverseDns $dns,
        private readonly PublishedRanges $published,
    ) {
    }

    public function verify(Address $address, string $userAgent): Standing
    {
        $proofs = self::proofs($userAgent);
        if ($proofs === []) {
            return Standing::Undecided;
        }
        $key = 'crawler_' . md5(implode(' ', [(string) $address, ...$proofs]));
        $standing = Standing::tryFrom((string) ($this->cache->get($key)[0] ?? ''));
        if ($standing === null) {
            $standing = $this->judge($address, $proofs);
            $this->cache->set($key, [$standing->value], $standing->cacheSeconds());
        }
        return $standing;
    }

    /** @param list<string> $proofs */
    private function judge(Address $address, array $proofs): Standing
    {
        // A private address is a proxy's, and says nothing about the crawler behind it.
        $standing = $address->isPublic() ? Standing::Fake : Standing::Undecided;
        foreach ($proofs as $proof) {
            $holds = match (true) {
                str_contains($proof, '://') => $this->published->contain($proof, $address),
                Range::parse($proof) !== null => Range::anyContains([$proof], $address),
                default => $this->dns->confirms($address, $proof),
            };
            if ($holds === true) {
                return Standing::Confirmed;
            }
            $standing = $holds === null ? Standing::Undecided : $standing;
        }
        return $standing;
    }

    /** @return list<string> */
    private static function proofs(string $userAgent): array
    {
        $known = (array) apply_filters('repute_crawler_proofs', self::PROOFS);
        foreach (Filtered::strings('repute_bot_allowlist_patterns', array_keys(self::PROOFS)) as $pattern) {
            // Link previews borrow a name, as in "TelegramBot (like Googlebot)", and claim nothing.
            if (stripos(str_ireplace("like $pattern", '', $userAgent), $pattern) !== false) {
                return array_values(array_filter((array) ($known[$pattern] ?? []), is_string(...)));
            }
        }
        return [];
    }
}
