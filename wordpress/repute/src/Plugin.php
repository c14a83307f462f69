<?php

declare(strict_types=1);

namespace Repute;

/**
 * The composition root: which modules exist, and on which requests they are loaded.
 *
 * @psalm-import-type Listener from Hook
 */
final class Plugin
{
    public const VERSION = '0.1.0';

    /** These listen on every request. */
    public const MODULES = [
        Lifecycle\Installer::class,
        Jobs\Scheduler::class,
        Jobs\CoreJobs::class,
        Service\Account::class,
        Shortcodes\Shortcodes::class,
        Service\Pauses::class,
        Blocks\OwnAddress::class,
        Gate\Gate::class,
        Guard\Upkeep::class,
        Sensors\LoginSensor::class,
        Sensors\XmlRpcSensor::class,
        Sensors\RestSensor::class,
        Sensors\UserDirectory::class,
        Sensors\ScanSensor::class,
        Sensors\SpamSensor::class,
        Login\ErrorMask::class,
        Login\HiddenLogin::class,
        Forms\Markup::class,
        Forms\CoreForms::class,
        Reputation\Screening::class,
        Blocks\Pardon::class,
        TwoFactor\Login\Gate::class,
        TwoFactor\Login\Backstop::class,
        TwoFactor\Login\Screen::class,
        TwoFactor\Login\ResetGate::class,
        TwoFactor\Login\ApplicationPasswords::class,
        TwoFactor\Profile\AccountPage::class,
        TwoFactor\Rest\Routes::class,
        TwoFactor\Readdressing::class,
        TwoFactor\Revocation::class,
        TwoFactor\Privacy::class,
    ];

    /** Loaded for wp-admin, admin-ajax.php and admin-post.php. */
    private const ADMIN_MODULES = [
        Admin\Menu::class,
        Admin\Reminders::class,
        Health\SiteHealth::class,
        Privacy\PersonalData::class,
        Privacy\PolicyText::class,
        TwoFactor\Profile\Section::class,
        TwoFactor\Profile\Reminder::class,
        TwoFactor\Profile\SiteRoles::class,
    ];

    /** Loaded under WP-CLI. */
    private const CLI_MODULES = [
        Cli\Commands::class,
        TwoFactor\Console::class,
    ];

    private static ?Api $api = null;

    public static function api(): Api
    {
        return self::$api ??= new Api();
    }

    public static function boot(): void
    {
        // The build lists the listeners, so that a request loads only the modules whose hooks fire.
        $table = realpath(dirname(__DIR__) . '/listeners.php');
        /** @var list<Listener> $listeners */
        $listeners = $table === false ? Hook::listeners(...self::MODULES) : require $table;
        self::api()->connect($listeners);
        self::api()->register(...array_merge(
            is_admin() ? self::ADMIN_MODULES : [],
            defined('WP_CLI') ? self::CLI_MODULES : [],
            wp_is_recovery_mode() ? [TwoFactor\Login\RecoveryMode::class] : [],
        ));
        do_action('repute_loaded', self::api());
    }

    /** The main file, as WordPress's plugin functions want it. */
    public static function file(): string
    {
        return dirname(__DIR__) . '/repute.php';
    }

    public static function activate(): void
    {
        self::booted()->get(Lifecycle\Installer::class)->activate();
    }

    public static function deactivate(): void
    {
        do_action('repute_deactivated');
    }

    public static function uninstall(): void
    {
        self::booted()->get(Lifecycle\Uninstaller::class)->run();
    }

    /** WordPress loads a plugin for activation and removal long after `plugins_loaded`. */
    private static function booted(): Api
    {
        if (did_action('repute_loaded') === 0) {
            self::boot();
        }
        return self::api();
    }
}
