<?php

declare(strict_types=1);

namespace Repute\TwoFactor\View;

use Repute\Plugin;

final class Assets
{
    public static function enqueue(): void
    {
        $url = static fn (string $name): string => plugins_url("assets/$name", Plugin::file());
        wp_enqueue_style('repute-2fa', $url('two-factor.css'), [], Plugin::VERSION);
        wp_enqueue_script('repute-2fa', $url('two-factor.js'), [], Plugin::VERSION, true);
    }

    /** For a page of ours in the frame of the login page. */
    public static function prepareLoginFrame(): void
    {
        add_action('login_enqueue_scripts', self::enqueue(...));
        add_filter('login_display_language_dropdown', '__return_false');
    }

    /** The code is drawn in the browser, so the secret reaches no other server. */
    public static function enqueueQrCode(): void
    {
        wp_enqueue_script('repute-qrcode', plugins_url('vendor/qrcode.js', Plugin::file()), [], Plugin::VERSION, true);
    }
}
