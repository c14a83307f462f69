<?php

declare(strict_types=1);

namespace Repute\Guard;

use Repute\Blocks\Block;
use Repute\Blocks\Kind;
use Repute\Blocks\OwnAddress;
use Repute\Blocks\Whitelist;
use Repute\Blocks\WhitelistEntry;
use Repute\Clock;
use Repute\Firewall\Exceptions;
use Repute\Firewall\Policy;
use Repute\Http\BlockPage;
use Repute\Http\RestRoute;
use Repute\Language;
use Repute\Plugin;
use Repute\Settings\Settings;
use Repute\Storage\Database;

/** What the guard must know, taken from the database in the form in which it reads it. */
final class Snapshot
{
    private const CHUNK = 5000;

    public function __construct(
        private readonly Settings $settings,
        private readonly Whitelist $whitelist,
        private readonly Exceptions $exceptions,
        private readonly BlockPage $page,
        private readonly Database $database,
        private readonly Clock $clock,
        private readonly OwnAddress $own,
    ) {
    }

    public static function secret(): string
    {
        return wp_hash('repute guard');
    }

    public function data(): string
    {
        return Folder::SEAL . (string) json_encode([
            'plugin' => Plugin::file(),
            'secret' => self::secret(),
            'enforce' => $this->settings->isEnforcing(),
            'proxy_header' => $this->settings->string('proxy_header'),
            'proxies' => $this->settings->list('trusted_proxies'),
            'own' => $this->own->ranges(),
            'whitelist' => array_map(
                static fn (WhitelistEntry $it): array => ['range' => (string) $it->range, 'until' => $it->until],
                $this->whitelist->all(),
            ),
            'rules' => $this->settings->bool('firewall_enabled') ? Policy::rules() : [],
            'exceptions' => $this->exceptions->scopes(),
            'bypass_routes' => Policy::bypassRoutes(),
            'home' => (string) parse_url(network_home_url(), PHP_URL_PATH),
            'has_sub_sites' => is_multisite() && !is_subdomain_install(),
            'rest_prefix' => RestRoute::prefix(),
            'pages' => Language::during(get_locale(), $this->pages(...)),
        ], JSON_INVALID_UTF8_SUBSTITUTE | JSON_HEX_TAG);
    }

    /**
     * @param list<int> $shards
     * @return array<int, string> The lines of each of these files of blocks.
     */
    public function blocks(array $shards): array
    {
        $files = array_fill_keys($shards, '');
        $after = 0;
        do {
            $rows = $this->database->rows(
                'SELECT * FROM {blocked} WHERE id > ? AND CRC32(bucket) & 255 IN (?)
                 AND (blocked_until IS NULL OR blocked_until > ?) ORDER BY id LIMIT ?',
                [$after, $shards, $this->clock->datetime(), self::CHUNK],
            );
            foreach ($rows as $row) {
                $block = Block::fromRow($row);
                $files[Folder::shardOf($block->range->bucket())] .= self::line($block);
                $after = $block->id;
            }
        } while (count($rows) === self::CHUNK);
        return $files;
    }

    /** @return array<string, array{html: string, json: string}> By context. */
    private function pages(): array
    {
        $pages = [];
        foreach (['ip_block', 'reputation', 'waf'] as $context) {
            $pages[$context] = $this->page->render($context, Guard::REFERENCE);
        }
        return $pages;
    }

    private static function line(Block $block): string
    {
        $range = $block->range;
        $terms = [$block->until ?? 0, $block->kind->context(), (int) ($block->kind === Kind::Manual)];
        return implode(' ', [$range->bucket(), $range->startKey(), $range->endKey(), ...$terms]) . "\n";
    }
}
