<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Profile;

use Repute\Hook;
use Repute\Html;
use Repute\Settings\Sections\TwoFactor;
use Repute\Settings\Settings;
use Repute\TwoFactor\Roles;

/** On a network, lets a site's administrator require the factor of more roles, and never of fewer. */
final class SiteRoles
{
    public function __construct(private readonly Settings $settings)
    {
    }

    #[Hook('admin_init')]
    public function register(): void
    {
        if (is_multisite() && $this->settings->bool('2fa_enabled')) {
            register_setting('general', Roles::SITE_OPTION, ['sanitize_callback' => self::clean(...)]);
            $title = esc_html__('Second Factor Required For', 'repute');
            add_settings_field(Roles::SITE_OPTION, $title, $this->show(...), 'general');
        }
    }

    /** @return list<string> */
    private static function clean(mixed $input): array
    {
        $isChosen = static fn (string $role): bool => in_array($role, (array) $input, true);
        return array_values(array_filter(array_keys(TwoFactor::roles()), $isChosen));
    }

    private function show(): void
    {
        $added = self::clean(get_option(Roles::SITE_OPTION));
        $boxes = [];
        foreach (TwoFactor::roles() as $role => $name) {
            $isFixed = in_array($role, $this->settings->list('2fa_roles'), true);
            $box = Html::of('input')->with([
                'type' => 'checkbox',
                'name' => Roles::SITE_OPTION . '[]',
                'value' => $role,
                'checked' => $isFixed || in_array($role, $added, true),
                'disabled' => $isFixed,
            ]);
            $boxes[] = Html::join(Html::of('label', $box, " $name"), Html::of('br'));
        }
        $help = Html::of('p.description', __('The network\'s own choice cannot be changed here.', 'repute'));
        echo (string) Html::of('fieldset', Html::join(...$boxes), $help);
    }
}
