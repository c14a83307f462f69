<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Settings\Settings;

/** Mails the administrator about detections, at most once in each cooldown however many there are. */
final class Alerts
{
    public function __construct(private readonly Settings $settings, private readonly Attempts $attempts)
    {
    }

    public function send(Signal $signal, int $count): void
    {
        $minutes = $this->settings->int('notify_cooldown');
        if (!$this->settings->bool('notify_enabled') || !$this->attempts->isFirst('site', 'alert', $minutes * 60)) {
            return;
        }
        $recipients = $this->settings->list('notify_recipients');
        $site = wp_specialchars_decode(get_bloginfo('name'), ENT_QUOTES);
        wp_mail(
            $recipients === [] ? (string) get_site_option('admin_email') : $recipients,
            /* translators: 1: site name, 2: name of a sensor */
            sprintf(__('[%1$s] Repute detected: %2$s', 'repute'), $site, $signal->event->label()),
            sprintf(
                /* translators: 1: name of a sensor, 2: IP address, 3: count, 4: site address, 5: minutes */
                __("%1\$s from %2\$s (count: %3\$d) on %4\$s\n\nNo further alert is sent for %5\$d minutes.", 'repute'),
                $signal->event->label(),
                (string) $signal->address,
                $count,
                home_url(),
                $minutes,
            ),
        );
    }
}
