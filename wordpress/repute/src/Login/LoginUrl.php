<?php

declare(strict_types=1);

namespace Repute\Login;

use Repute\Http\Path;
use Repute\Settings\Settings;

/** Where the hidden login page is. Without pretty permalinks no path reaches WordPress, so it is `/?slug`. */
final class LoginUrl
{
    public const CORE_FILE = 'wp-login.php';

    public function __construct(private readonly Settings $settings)
    {
    }

    public function isHidden(): bool
    {
        return $this->settings->isOn('hide_login_enabled', unless: 'REPUTE_DISABLE_HIDE_LOGIN');
    }

    public function isRequested(): bool
    {
        $path = rtrim(Path::inSite(), '/');
        return wp_using_themes() && ($path === "/{$this->slug()}" || ($path === '' && isset($_GET[$this->slug()])));
    }

    /** Turns an address of the core file into the hidden one of the site at `$home`, with the same query. */
    public function hide(string $url, string $home): string
    {
        [$file, $query] = self::split($url);
        // The form of a protected post is public, so it keeps the address that tells nothing.
        if (basename($file) !== self::CORE_FILE || str_contains($query, 'action=postpass')) {
            return $url;
        }
        $structure = (string) get_option('permalink_structure');
        $base = rtrim($home, '/');
        $hidden = $structure === '' || str_starts_with($structure, '/index.php')
            ? "$base/?{$this->slug()}" . ($query === '' ? '' : "&$query")
            : "$base/{$this->slug()}" . (str_ends_with($structure, '/') ? '/' : '') . ($query === '' ? '' : "?$query");
        return set_url_scheme($hidden, str_starts_with($url, 'https:') ? 'https' : null);
    }

    /** The reverse of `hide()`. */
    public function unhide(string $url): string
    {
        $slug = preg_quote($this->slug(), '~');
        $parts = preg_split("~/(?:$slug/?(?:\?|$)|\?$slug=?(?:&|$))~D", $url, 2);
        if ($parts === false || !isset($parts[1]) || !self::isSiteRoot($parts[0])) {
            return $url;
        }
        return rtrim((string) get_option('siteurl') . '/' . self::CORE_FILE . "?$parts[1]", '?');
    }

    private static function isSiteRoot(string $url): bool
    {
        $bare = static fn (string $address): string => rtrim(set_url_scheme($address, 'http'), '/');
        return in_array($bare($url), [$bare(home_url()), $bare(network_home_url())], true);
    }

    /** @return array{string, string} */
    private static function split(string $url): array
    {
        $parts = explode('?', $url, 2);
        return [$parts[0], $parts[1] ?? ''];
    }

    private function slug(): string
    {
        return $this->settings->string('hide_login_slug');
    }
}
