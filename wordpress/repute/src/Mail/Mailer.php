<?php

declare(strict_types=1);

namespace Repute\Mail;

use Repute\Service\Account;
use Repute\Settings\Settings;
use Repute\Storage\Text;
use Throwable;

/** Sends all of the plugin's mail. What a provider does not take goes out through WordPress. */
final class Mailer
{
    private const HEADERS = ['Auto-Submitted' => 'auto-generated'];

    public function __construct(
        private readonly Settings $settings,
        private readonly Account $account,
        private readonly WordPressMail $wordPress,
        private readonly RelayMail $relay,
    ) {
    }

    /** The subject gets the site's name in front. Both it and the text are plain text. */
    public function send(string $recipient, string $subject, string $text): bool
    {
        $subject = Text::clean('[' . wp_specialchars_decode(get_bloginfo('name'), ENT_QUOTES) . "] $subject", 200);
        $html = '<div style="font: 15px/1.5 sans-serif">' . nl2br(htmlspecialchars($text)) . '</div>';
        $provider = $this->provider();
        try {
            if ($provider !== $this->wordPress && $provider->send($recipient, $subject, $html, $text, self::HEADERS)) {
                return true;
            }
        } catch (Throwable $failure) {
            error_log("Repute's mail provider {$provider->name()} failed: {$failure->getMessage()}");
        }
        return $this->wordPress->send($recipient, $subject, $html, $text, self::HEADERS);
    }

    private function provider(): Provider
    {
        $usesRelay = $this->settings->string('mail_provider') === 'relay' && $this->account->plan()->hasRelay();
        $default = $usesRelay ? $this->relay : $this->wordPress;
        $chosen = apply_filters('repute_mail_provider', $default);
        return $chosen instanceof Provider ? $chosen : $default;
    }
}
