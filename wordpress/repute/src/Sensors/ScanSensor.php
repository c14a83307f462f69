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
    private const HARMLESS = '~\.(ico|png|jpe?g|gif|webp|avif|svg|bmp|map|woff2?|ttf|otf|eot|webmanifest)$'
        . '|^/\.well-known/|^/(apple-app-site-association|browserconfig\.xml)$~iD';

    /** With plain permalinks WordPress answers any path with the front page, so a probe need not be a miss. */
    #[Hook('template_redirect', 0)]
    public static function watch(): void
    {
        $path = Path::inSite();
        $isProbe = self::isProbe($path) && (is_404() || get_option('permalink_structure') === '');
        if (($isProbe || (is_404() && preg_match(self::HARMLESS, $path) !== 1)) && !is_user_logged_in()) {
            Plugin::api()->get(Dispatcher::class)->countVisitor(
                Event::Scan,
                ['path' => Path::current()],
                threshold: $isProbe ? 1 : null,
                spareCrawlers: !$isProbe,
            );
        }
    }

    private static function isProbe(string $path): bool
    {
        return str_ireplace(Filtered::strings('repute_scan_paths', self::PROBES), '', $path) !== $path;
    }
}
