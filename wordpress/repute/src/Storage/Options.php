<?php

declare(strict_types=1);

namespace Repute\Storage;

/** Values shared by all sites of a network, read when asked for. Names get the prefix `repute_`. */
final class Options
{
    /** @return array<array-key, mixed> */
    public function get(string $name): array
    {
        $value = is_multisite() ? get_site_option("repute_$name", []) : get_option("repute_$name", []);
        return is_array($value) ? $value : [];
    }

    /**
     * @param array<array-key, mixed> $value
     * @param bool $autoload For what every request reads. On a network each such option costs a query.
     */
    public function set(string $name, array $value, bool $autoload = false): void
    {
        is_multisite() ? update_site_option("repute_$name", $value) : update_option("repute_$name", $value, $autoload);
    }

    public function delete(string $name): void
    {
        delete_site_option("repute_$name");
    }

    /**
     * Reads past this request's cache, to see what another process wrote meanwhile.
     *
     * @return array<array-key, mixed>
     */
    public function fresh(string $name): array
    {
        $network = get_current_network_id();
        wp_cache_delete_multiple(['alloptions', 'notoptions', "repute_$name"], 'options');
        wp_cache_delete_multiple(["$network:notoptions", "$network:repute_$name"], 'site-options');
        return $this->get($name);
    }
}
