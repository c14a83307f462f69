<?php

declare(strict_types=1);

namespace Repute\Admin;

use Repute\Admin\View\Ui;
use Repute\Api;
use Repute\Health\Checks;
use Repute\Health\Grade;
use Repute\Hook;
use Repute\Html;
use Repute\Plugin;
use Repute\Storage\Options;

/** The little that the plugin says outside its own screens: on WordPress's dashboard and list of plugins. */
final class Reminders
{
    private const PLACES = ['dashboard', 'dashboard-network', 'plugins', 'plugins-network'];

    public function __construct(private readonly Api $api, private readonly Options $options)
    {
    }

    #[Hook('all_admin_notices')]
    public function show(): void
    {
        if (!in_array(get_current_screen()?->base, self::PLACES, true) || !current_user_can(Access::capability())) {
            return;
        }
        foreach ($this->api->get(Checks::class)->problems() as $check) {
            if ($check->grade === Grade::Critical) {
                $link = Ui::link($check->linkLabel, $check->url);
                $title = Html::of('strong', "$check->title.");
                Html::of('div.notice.notice-error', Html::of('p', $title, " $check->explanation ", $link))->print();
            }
        }
        if ($this->options->get('setup') === []) {
            Html::of('div.notice.notice-info', Html::of(
                'p',
                __('Repute is protecting this site.', 'repute') . ' ',
                Ui::link(__('Set it up in a minute', 'repute'), Url::of('repute-setup')),
                ' | ',
                Ui::link(__('Keep the defaults', 'repute'), Url::action('skip', page: 'repute-setup')),
            ))->print();
        }
    }

    #[Hook('plugin_action_links')]
    #[Hook('network_admin_plugin_action_links')]
    public static function addSettingsLink(mixed $links, string $file): mixed
    {
        return is_array($links) && $file === plugin_basename(Plugin::file()) && current_user_can(Access::capability())
            ? ['settings' => (string) Ui::link(__('Settings', 'repute'), Url::of('repute-settings')), ...$links]
            : $links;
    }
}
