<?php

/** A must-use plugin that records the site's mail, and the notices that the plugin causes. */

declare(strict_types=1);

use function Repute\record;

add_filter('pre_wp_mail', static function (?bool $result, array $mail): ?bool {
    record('mail', $mail);
    return defined('RIG_SEND_MAIL') ? $result : true;
}, 10, 2);
add_filter('wp_mail_from', static fn (): string => 'wordpress@example.org');

// WordPress has notices of its own. Ours are those raised in the plugin, or a few calls below it.
set_error_handler(static function (int $level, string $message, string $file, int $line): bool {
    $callers = array_column(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, $level === E_DEPRECATED ? 3 : 8), 'file');
    $isOurs = str_contains(implode(' ', [$file, ...$callers]), '/plugins/repute');
    if ($isOurs && (error_reporting() & $level) !== 0) {
        record('notices', "$message in $file:$line");
    }
    return false;
});

// Tests log in often, and nothing here needs a slow hash.
add_filter('wp_hash_password_options', static fn (): array => ['cost' => 4]);
// WordPress 6.1 drops the port from the domain of a new site.
add_filter('wp_normalize_site_data', static function (array $site): array {
    return [...$site, 'domain' => $_SERVER['HTTP_HOST']];
}, 99);
