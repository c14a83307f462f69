<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Filtered;
use Repute\Hook;
use Repute\Http\Path;
use Repute\Plugin;

/** Requests for what is not there. */
final class ScanSensor
{
    /** Found anywhere in the path. */
    private const PROBES = [
        '/.env', '/.git/', '/.svn/', '/.hg/', '/.bzr/', '/.aws/', '/.ssh/', '/.docker/', '/.kube/', '/.npmrc',
        '/.netrc', '/.htpasswd', '/.bash_history', '/.vscode/sftp.json', '/sftp-config.json', '/wp-config.php.',
        '/wp-config.php~', '/wp-config.php_', '/wp-config.bak', '/wp-config.old', '/wp-config.txt', '/.wp-config.php',
        '/config.php.bak', '/phpinfo.php',
    ];

    /** What browsers and apps ask for by themselves, and what a broken page asks for by the dozen. */
    private const HARMLESS = '~\.(ico|png|jpe?g|gif|webp|avif|svg|bmp|mp[34]|webm)$'
        . '|\.(css|m?js|map|woff2?|ttf|otf|eot|webmanifest)$'
        . '|^/\.well-known/|^/(apple-app-site-association|browserconfig\.xml)$~iD';

    /** With plain permalinks WordPress answers any path with the front page, so a probe need not be a miss. */
    #[Hook('template_redirect', 0)]
    public static function watchProbes(): void
    {
        if ((is_404() || get_option('permalink_structure') === '') && self::isProbe()) {
            self::count(threshold: 1);
        }
    }

    /** Last of all, since an old address that WordPress or a plugin redirects is no miss. */
    #[Hook('template_redirect', PHP_INT_MAX)]
    public static function watchMisses(): void
    {
        if (is_404() && !self::isProbe() && preg_match(self::HARMLESS, Path::inSite()) !== 1) {
            self::count(threshold: null);
        }
    }

    private static function count(?int $threshold): void
    {
        if (!is_user_logged_in()) {
            Plugin::api()->get(Dispatcher::class)->countVisitor(
                Event::Scan,
                ['path' => Path::current()],
                threshold: $threshold,
                spareCrawlers: $threshold === null,
            );
        }
    }

    private static function isProbe(): bool
    {
        $path = Path::inSite();
        return str_ireplace(Filtered::strings('repute_scan_paths', self::PROBES), '', $path) !== $path;
    }
}
