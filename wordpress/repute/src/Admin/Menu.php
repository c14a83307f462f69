<?php

declare(strict_types=1);

namespace Repute\Admin;

use Repute\Api;
use Repute\Filtered;
use Repute\Hook;

/** Puts the screens into the admin, or on a network into the network admin. */
final class Menu
{
    private const SCREENS = [
        'repute' => Screens\DashboardScreen::class,
        'repute-log' => Screens\LogScreen::class,
        'repute-blocks' => Screens\BlocksScreen::class,
        'repute-whitelist' => Screens\WhitelistScreen::class,
        'repute-exceptions' => Screens\ExceptionsScreen::class,
        'repute-queue' => Screens\QueueScreen::class,
        'repute-lookup' => Screens\LookupScreen::class,
        'repute-settings' => Screens\SettingsScreen::class,
        'repute-guard' => Screens\GuardScreen::class,
        'repute-health' => Screens\HealthScreen::class,
        'repute-setup' => Screens\SetupScreen::class,
    ];

    public function __construct(private readonly Api $api)
    {
    }

    /** @return array<string, class-string<Screen>> By page. */
    public static function screens(): array
    {
        $isScreen = static fn (string $class): bool => is_subclass_of($class, Screen::class);
        /** @var array<string, class-string<Screen>> */
        return array_filter(Filtered::labels('repute_admin_screens', self::SCREENS), $isScreen);
    }

    #[Hook('admin_menu', 9)]
    #[Hook('network_admin_menu', 9)]
    public function add(): void
    {
        $screens = Access::isSiteOfNetwork() ? ['repute-log' => Screens\LogScreen::class] : self::screens();
        $capability = Access::isSiteOfNetwork() ? 'manage_options' : Access::capability();
        $parent = (string) array_key_first($screens);
        add_menu_page('Repute', 'Repute', $capability, $parent, icon_url: 'dashicons-shield', position: 81);
        foreach ($screens as $page => $class) {
            $show = fn () => $this->api->get(Controller::class)->show($this->api->get($class));
            // @mago-expect analysis:possibly-static-access-on-interface
            $title = $class::title();
            $hook = add_submenu_page($parent, "$title ‹ Repute", $title, $capability, $page, $show);
            if ($hook !== false) {
                add_action("load-$hook", fn () => $this->api->get(Controller::class)->load($this->api->get($class)));
            }
        }
    }
}
