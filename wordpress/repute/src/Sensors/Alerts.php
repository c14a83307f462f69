<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Language;
use Repute\Mail\Mailer;
use Repute\Settings\Settings;

/** Mails the administrator about detections, at most once in each cooldown however many there are. */
final class Alerts
{
    public function __construct(
        private readonly Settings $settings,
        private readonly Attempts $attempts,
        private readonly Mailer $mailer,
    ) {
    }

    public function send(Signal $signal, int $count): void
    {
        $minutes = $this->settings->int('notify_cooldown');
        if ($this->settings->bool('notify_enabled') && $this->attempts->isFirst('site', 'alert', $minutes * 60)) {
            Language::during(get_locale(), fn () => $this->mail($signal, $count, $minutes));
        }
    }

    private function mail(Signal $signal, int $count, int $minutes): void
    {
        /* translators: %s: name of a sensor */
        $subject = sprintf(__('Repute detected: %s', 'repute'), $signal->event->label());
        $text = sprintf(
            /* translators: 1: name of a sensor, 2: IP address, 3: count, 4: site address, 5: minutes */
            __("%1\$s from %2\$s (count: %3\$d) on %4\$s\n\nNo further alert is sent for %5\$d minutes.", 'repute'),
            $signal->event->label(),
            (string) $signal->address,
            $count,
            home_url(),
            $minutes,
        );
        foreach ($this->settings->list('notify_recipients') ?: [(string) get_site_option('admin_email')] as $to) {
            $this->mailer->send($to, $subject, $text);
        }
    }
}
