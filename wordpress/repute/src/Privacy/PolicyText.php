<?php

declare(strict_types=1);

namespace Repute\Privacy;

use Repute\Hook;
use Repute\Html;
use Repute\Service\Links;
use Repute\Settings\Settings;

/** Suggests words for the site's privacy policy that match its present settings. */
final class PolicyText
{
    public function __construct(private readonly Settings $settings, private readonly Links $links)
    {
    }

    #[Hook('admin_init')]
    public function suggest(): void
    {
        $paragraphs = [
            __('To defend this site, we log failed logins, spam and requests that look like attacks.', 'repute'),
            __('An entry holds the time, the IP address, the page asked for and the account concerned.', 'repute'),
            $this->settings->bool('log_user_agents') ? __('It also names the browser.', 'repute') : '',
            $this->settings->bool('log_referrers') ? __('It also names the referring page.', 'repute') : '',
            sprintf(
                /* translators: 1, 2: numbers of days */
                __('Entries are anonymised after %1$d days and deleted after %2$d.', 'repute'),
                min($this->settings->int('anonymise_days'), $this->settings->int('log_days')),
                $this->settings->int('log_days'),
            ),
            __('A blocked IP address is stored for as long as its block lasts, and for a while after.', 'repute'),
        ];
        $text = Html::join(
            Html::of('p', implode(' ', array_filter($paragraphs))),
            Html::of('p', $this->sharing()),
            $this->settings->bool('2fa_enabled') ? Html::of('p', self::secondFactor()) : null,
        );
        wp_add_privacy_policy_content('Repute', (string) $text);
    }

    private static function secondFactor(): string
    {
        return implode(' ', [
            __('If you use a second factor, we store what it takes to check it, such as your phone number.', 'repute'),
            __('Codes may reach you through a mail or text message service.', 'repute'),
            __('A browser that you choose to trust gets a cookie, and we keep its kind and last IP address.', 'repute'),
        ]);
    }

    private function sharing(): string
    {
        if (!$this->settings->isCommunity()) {
            return __('None of this is sent to anyone else.', 'repute');
        }
        /* translators: %s: address of the server */
        $recipient = sprintf(__('We use the reputation service at %s.', 'repute'), $this->links->url('privacy'));
        return implode(' ', array_filter([
            $recipient,
            $this->settings->bool('reputation_enabled')
                ? __('When you sign in or send a form, we ask it about your IP address.', 'repute')
                : '',
            $this->settings->bool('auto_report')
                ? __('We report the IP addresses of attackers to it, with the kind of attack and a count.', 'repute')
                : '',
        ]));
    }
}
