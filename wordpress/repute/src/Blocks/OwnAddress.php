<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Hook;
use Repute\Http\Visitor;
use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Plugin;
use Repute\Settings\Settings;
use Repute\Storage\Cache;
use Repute\Storage\Options;

/**
 * The addresses of the site's own servers and proxies. Cache preloaders and cron come from one that,
 * behind NAT or a CDN, no variable of the server names; the site learns it by calling itself.
 */
final class OwnAddress
{
    private const FIELD = 'repute_own_address';

    public function __construct(
        private readonly Options $options,
        private readonly Cache $cache,
        private readonly Visitor $visitor,
        private readonly Settings $settings,
    ) {
    }

    public function is(Address $address): bool
    {
        return Range::anyContains([...$this->ranges(), $_SERVER['SERVER_ADDR'] ?? ''], $address);
    }

    /** @return list<string> */
    public function ranges(): array
    {
        return [
            '127.0.0.0/8',
            '::1',
            (string) ($this->options->get('own_address')[0] ?? ''),
            ...$this->settings->list('own_addresses'),
            ...$this->settings->list('trusted_proxies'),
        ];
    }

    public function learn(): void
    {
        $token = bin2hex(random_bytes(16));
        $this->cache->set('own_address_token', [$token], 60);
        wp_remote_post(admin_url('admin-ajax.php'), [
            'body' => [self::FIELD => $token],
            'timeout' => 10,
            'sslverify' => apply_filters('https_local_ssl_verify', false),
        ]);
    }

    #[Hook('init', PHP_INT_MIN)]
    public static function listen(): void
    {
        $token = $_POST[self::FIELD] ?? null;
        if (is_string($token)) {
            Plugin::api()->get(self::class)->answer($token);
        }
    }

    private function answer(string $token): void
    {
        $expected = $this->cache->get('own_address_token')[0] ?? null;
        if (is_string($expected) && hash_equals($expected, $token)) {
            $this->cache->delete('own_address_token');
            $this->options->set('own_address', [(string) $this->visitor->address()]);
            exit;
        }
    }
}
