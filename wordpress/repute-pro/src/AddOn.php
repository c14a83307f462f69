<?php

declare(strict_types=1);

namespace ReputePro;

use Repute\Api;
use Repute\Jobs\Scheduler;
use Repute\Plugin;
use Repute\Settings\Settings;
use Repute\Storage\Migrator;

/** The composition root. Repute may be absent, so nothing of it is touched before `repute_loaded`. */
final class AddOn
{
    public const VERSION = '0.1.0';

    private const MODULES = [
        Group\Sync::class,
        Group\OwnReports::class,
        Tor\ExitList::class,
        Tor\LoginGate::class,
        Computation\Check::class,
        Fleet\Routes::class,
        Fleet\SiteName::class,
        Audit\Watchers\Logins::class,
        Audit\Watchers\Users::class,
        Audit\Watchers\Roles::class,
        Audit\Watchers\Options::class,
        Audit\Watchers\Extensions::class,
        Audit\Watchers\Content::class,
        Audit\Watchers\Sites::class,
    ];

    private const ADMIN_MODULES = [Audit\Privacy::class];

    public static function boot(Api $api): void
    {
        $api->register(Registry::class);
        // Repute also loads in order to be deleted. A listener would then outlive the classes that it needs.
        if (!defined('WP_UNINSTALL_PLUGIN')) {
            $api->register(...self::MODULES, ...(is_admin() ? self::ADMIN_MODULES : []));
        }
    }

    public static function loadTranslations(): void
    {
        load_plugin_textdomain('repute-pro', false, basename(dirname(self::file())) . '/languages');
    }

    public static function file(): string
    {
        return dirname(__DIR__) . '/repute-pro.php';
    }

    /** Without Repute there is nothing to do: its own activation will take these steps. */
    public static function activate(): void
    {
        if (self::hasRepute()) {
            $api = Plugin::api();
            self::boot($api);
            $api->get(Migrator::class)->repair();
            $api->get(Settings::class)->storeDefaults();
            $api->get(Scheduler::class)->schedule();
        }
    }

    /** Without Repute there is nothing to do: the blocks were lifted when it went. */
    public static function deactivate(): void
    {
        if (self::hasRepute()) {
            Plugin::api()->get(Group\Sync::class)->leave();
        }
    }

    public static function explainIdleness(): void
    {
        if (!self::hasRepute()) {
            printf(
                '<tr class="plugin-update-tr"><td colspan="4" class="plugin-update colspanchange">'
                    . '<div class="notice inline notice-warning notice-alt"><p>%s</p></div></td></tr>',
                esc_html__('Repute Pro does nothing until the plugin Repute is active.', 'repute-pro'),
            );
        }
    }

    private static function hasRepute(): bool
    {
        return did_action('repute_loaded') > 0;
    }
}
