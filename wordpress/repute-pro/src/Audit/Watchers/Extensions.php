<?php

declare(strict_types=1);

namespace ReputePro\Audit\Watchers;

use Repute\Hook;
use ReputePro\Audit\Change;
use ReputePro\Audit\Event;
use ReputePro\Audit\Recorder;
use WP_Theme;

/** Plugins, themes and WordPress itself. */
final class Extensions
{
    /** @var array<string, array<string, string>>|null The versions before an installer ran. */
    private ?array $before = null;

    public function __construct(private readonly Recorder $recorder)
    {
    }

    #[Hook('activated_plugin')]
    public function activated(string $plugin): void
    {
        $this->recorder->add(Event::PluginActivated, $plugin);
    }

    #[Hook('deactivated_plugin')]
    public function deactivated(string $plugin): void
    {
        $this->recorder->add(Event::PluginDeactivated, $plugin);
    }

    #[Hook('deleted_plugin')]
    #[Hook('deleted_theme')]
    public function deleted(string $name, bool $isDeleted): void
    {
        if ($isDeleted) {
            $event = current_action() === 'deleted_theme' ? Event::ThemeDeleted : Event::PluginDeleted;
            $this->recorder->add($event, $name);
        }
    }

    #[Hook('switch_theme')]
    public function switched(mixed $name, WP_Theme $new, WP_Theme $old): void
    {
        $change = Change::between(['theme' => $old->get_stylesheet()], ['theme' => $new->get_stylesheet()]);
        $this->recorder->add(Event::ThemeSwitched, $new->get_stylesheet(), 0, $change);
    }

    /** The request that updates WordPress still runs the former version. */
    #[Hook('_core_updated_successfully')]
    public function coreUpdated(string $version): void
    {
        $change = Change::between(['version' => get_bloginfo('version')], ['version' => $version]);
        $this->recorder->add(Event::CoreUpdated, 'WordPress', 0, $change);
    }

    #[Hook('upgrader_pre_install')]
    public function beforeInstalling(mixed $response): mixed
    {
        $this->before ??= self::versions();
        return $response;
    }

    /** The installer does not say what an upload replaced, so the versions are compared. */
    #[Hook('upgrader_process_complete')]
    public function afterInstalling(): void
    {
        [$before, $this->before] = [$this->before, null];
        foreach ($before === null ? [] : self::versions() as $type => $versions) {
            foreach (array_diff_assoc($versions, $before[$type] ?? []) as $name => $version) {
                $old = isset($before[$type][$name]) ? ['version' => $before[$type][$name]] : [];
                $event = Event::from($old === [] ? "{$type}_installed" : "{$type}_updated");
                $this->recorder->add($event, "$name", 0, Change::between($old, ['version' => $version]));
            }
        }
    }

    /** @return array<string, array<string, string>> By type and name. */
    private static function versions(): array
    {
        wp_clean_plugins_cache(false);
        wp_clean_themes_cache(false);
        /** @var array<string, array{Version: string}> $plugins */
        $plugins = get_plugins();
        /** @var array<string, WP_Theme> $themes */
        $themes = wp_get_themes();
        return [
            'plugin' => array_map(static fn (array $plugin): string => $plugin['Version'], $plugins),
            'theme' => array_map(static fn (WP_Theme $theme): string => (string) $theme['Version'], $themes),
        ];
    }
}
