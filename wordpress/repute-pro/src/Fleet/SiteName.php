<?php

declare(strict_types=1);

namespace ReputePro\Fleet;

use Repute\Hook;
use Repute\Storage\Options;

/** What a request must be addressed to. The Host header has no say, or one site's requests would fit another. */
final class SiteName
{
    private const DEFAULT_PORTS = ['http' => 80, 'https' => 443];

    public function __construct(private readonly Options $options)
    {
    }

    /** Many a wp-config.php makes WP_HOME from the Host header, so it counts as it was for the owner. */
    public function get(): string
    {
        return defined('WP_HOME') ? (string) ($this->options->get('fleet_site')[0] ?? '') : self::ofHome();
    }

    /** @param list<string> $keys */
    #[Hook('repute_settings_changed')]
    public function note(array $keys): void
    {
        if (array_intersect($keys, ['fleet_enabled', 'fleet_key', 'fleet_second_key']) !== []) {
            $this->options->set('fleet_site', [self::ofHome()]);
        }
    }

    private static function ofHome(): string
    {
        $home = (string) (is_multisite() ? get_blog_option(get_main_site_id(), 'home') : get_option('home'));
        $url = parse_url($home) ?: [];
        $default = self::DEFAULT_PORTS[strtolower($url['scheme'] ?? '')] ?? 0;
        $port = $url['port'] ?? $default;
        return strtolower($url['host'] ?? '') . ($port === $default ? '' : ":$port") . rtrim($url['path'] ?? '', '/');
    }
}
