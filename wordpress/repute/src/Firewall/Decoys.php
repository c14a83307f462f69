<?php

declare(strict_types=1);

namespace Repute\Firewall;

use Repute\Filtered;
use Repute\Http\Path;

/** Names that only a scanner asks for. No file exists, so the web server hands the request to WordPress. */
final class Decoys
{
    private const PATHS = [
        '/backup.zip', '/backup.tar', '/backup.tar.gz', '/backup.tgz', '/backup.rar', '/backup.7z', '/backup.sql',
        '/backup.sql.gz', '/site.zip', '/site.tar.gz', '/www.zip', '/www.tar.gz', '/wwwroot.zip', '/htdocs.zip',
        '/public_html.zip', '/public_html.tar.gz', '/wordpress.zip', '/wp-content.zip', '/old.zip', '/db.sql',
        '/db.sql.gz', '/db.zip', '/db_backup.sql', '/database.sql', '/database.sql.gz', '/dump.sql', '/dump.sql.gz',
        '/mysql.sql', '/localhost.sql', '/wordpress.sql', '/wp-content/backup.sql', '/wp-content/mysql.sql',
        '/id_rsa', '/id_dsa', '/id_ecdsa', '/id_ed25519', '/private.key', '/privkey.pem', '/server.key',
        '/secrets.yml', '/credentials.json',
    ];

    public static function isRequested(): bool
    {
        $path = Path::inSite();
        foreach (Filtered::strings('repute_decoy_paths', self::PATHS) as $decoy) {
            if (strcasecmp(trim($decoy, '/'), trim($path, '/')) === 0 && $path !== '/') {
                return true;
            }
        }
        return false;
    }
}
