<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Methods;

use Repute\Clock;
use Repute\Service\Account;
use Repute\Service\Client;
use Repute\Settings\Settings;
use Repute\TwoFactor\Refused;
use Repute\TwoFactor\Vault;
use WP_User;

/** Codes by text message, through the server's relay. */
final class Sms extends SentCodeMethod
{
    public function __construct(
        SentCodes $codes,
        private readonly Vault $vault,
        private readonly Client $client,
        private readonly Account $account,
        private readonly Settings $settings,
        private readonly Clock $clock,
    ) {
        parent::__construct($codes);
    }

    public function id(): string
    {
        return 'sms';
    }

    public function label(): string
    {
        return __('Text message', 'repute');
    }

    public function description(): string
    {
        return __('Codes sent to your mobile phone.', 'repute');
    }

    public function isReady(): bool
    {
        return $this->settings->isCommunity() && $this->account->plan()->hasRelay();
    }

    public function draft(WP_User $user, array $record, string $input): array
    {
        if ($input === '') {
            return [];
        }
        // "+49 (0) 30" is a common way to write a number whose zero must not be dialled.
        $number = (string) preg_replace(['~\(0\)|[\s\p{Cf}\p{Pd}()./]~u', '/^00/'], ['', '+'], $input);
        if (preg_match('/^\+[1-9]\d{6,14}$/D', $number) !== 1) {
            throw new Refused(__('Enter the number with its country code, such as +44 7700 900123.', 'repute'));
        }
        $draft = ['number' => $this->vault->seal($user, $number)];
        $this->prepare($user, $draft);
        return $draft;
    }

    public function setupPrompt(WP_User $user, array $draft): Prompt
    {
        return $draft === []
            ? new Prompt(__('Enter your mobile number, starting with + and the country code.', 'repute'), Field::Phone)
            : parent::setupPrompt($user, $draft);
    }

    /** Sealing the number again moves it to the newest key. */
    public function verify(WP_User $user, array $record, string $answer): ?array
    {
        return parent::verify($user, $record, $answer) === null
            ? null
            : ['number' => $this->vault->seal($user, $this->destination($user, $record))];
    }

    public function destination(WP_User $user, array $record): string
    {
        return $this->vault->open($user, $record['number'] ?? null) ?? '';
    }

    protected function mask(string $destination): string
    {
        return substr($destination, 0, 3) . ' ••• ' . substr($destination, -3);
    }

    protected function deliver(WP_User $user, string $destination, string $code, int $minutes): void
    {
        $language = substr(get_user_locale($user), 0, 2);
        $response = $this->client->postJson('/relay-sms', [
            'recipient_phone' => $destination,
            'site_url' => network_home_url(),
            'template_code' => '2fa_login',
            'template_vars' => ['code' => $code, 'expiry_min' => $minutes, 'lang' => $language],
        ]);
        if ($response->status === 429) {
            $seconds = $response->retryAfter($this->clock->now(), 300);
            throw Refused::wait(__('This number has had too many text messages.', 'repute'), $seconds);
        }
        if (!$response->isSuccess()) {
            throw new Refused(match ($response->status) {
                402 => __('The site has used up its text messages.', 'repute'),
                403 => __('The site\'s plan does not include text messages.', 'repute'),
                422 => __('Text messages cannot be sent to this country.', 'repute'),
                default => __('The site could not send the text message.', 'repute'),
            }, 'not_sent', 503);
        }
    }
}
