<?php

declare(strict_types=1);

namespace Repute\Admin\Screens;

use Repute\Admin\AddressActions;
use Repute\Admin\Input;
use Repute\Admin\Outcome;
use Repute\Admin\Screen;
use Repute\Admin\Url;
use Repute\Admin\View\Form;
use Repute\Admin\View\RecentEvents;
use Repute\Admin\View\Times;
use Repute\Admin\View\Ui;
use Repute\Blocks\Blocklist;
use Repute\Blocks\Exemptions;
use Repute\Blocks\Whitelist;
use Repute\Html;
use Repute\Log\Entry;
use Repute\Net\Address;
use Repute\Reputation\Scores;
use Repute\Service\Client;
use Repute\Service\Links;
use Repute\Settings\Settings;
use Repute\Storage\Cache;

/** What this site and the server know of one address. */
final class LookupScreen implements Screen
{
    private const KEEP_SECONDS = 900;

    public function __construct(
        private readonly Blocklist $blocklist,
        private readonly Whitelist $whitelist,
        private readonly Exemptions $exemptions,
        private readonly AddressActions $addresses,
        private readonly RecentEvents $events,
        private readonly Settings $settings,
        private readonly Client $client,
        private readonly Scores $scores,
        private readonly Links $links,
        private readonly Cache $cache,
        private readonly Times $times,
    ) {
    }

    public static function title(): string
    {
        return __('Look-up', 'repute');
    }

    public function actions(): array
    {
        return [...$this->addresses->all(), 'look_up' => $this->lookUp(...)];
    }

    public function render(Input $input): Html
    {
        $address = Address::parse($input->text('address'));
        $field = Form::input('text', 'address', $input->text('address'))
            ->with(['required' => true, 'placeholder' => '203.0.113.7', 'spellcheck' => 'false']);
        return Html::join(
            Ui::intro(__('See what this site and your server know about an address.', 'repute')),
            Html::of('div.repute-card', Form::post(Form::row(
                Form::field(__('IP address', 'repute'), $field),
                Form::button(__('Look up', 'repute'), 'look_up', isPrimary: true),
            ))),
            $address === null ? null : Ui::columns($this->here($address), $this->community($address)),
            $address === null ? null : $this->events->card((string) $address),
        );
    }

    /** Asking spends quota, so it is an action, and the screen only shows the kept answer. */
    private function lookUp(Input $input): Outcome
    {
        $address = AddressActions::address($input);
        $next = Url::of('repute-lookup', ['address' => (string) $address]);
        if ($this->settings->isCommunity() && $address->isPublic() && $this->cache->get("lookup_$address") === null) {
            $response = $this->client->get('/check', ['ip' => (string) $address]);
            if (!$response->isSuccess() || !isset($response->data()['abuseConfidencePercentage'])) {
                $message = __('The server gave no answer about this address.', 'repute');
                return new Outcome($message, 'warning', [$response->message()], $next);
            }
            $this->cache->set("lookup_$address", $response->data(), self::KEEP_SECONDS);
        }
        return new Outcome('', next: $next);
    }

    private function here(Address $address): Html
    {
        $isWhitelisted = $this->whitelist->covers($address);
        $block = $isWhitelisted ? null : $this->blocklist->find($address);
        $buttons = [];
        foreach ($this->addresses->links($address) as $label => $url) {
            $buttons[] = Ui::link($label, $url, '.button');
        }
        return Ui::card(__('On this site', 'repute'), Ui::facts([
            __('Address', 'repute') => Html::of('span.repute-address', (string) $address),
            __('State', 'repute') => match (true) {
                $isWhitelisted => Ui::badge(__('On the whitelist', 'repute'), 'good'),
                $block !== null => Ui::badge(__('Blocked', 'repute'), 'bad'),
                $this->exemptions->covers($address) => Ui::badge(__('Own server or proxy', 'repute'), 'good'),
                default => Ui::badge(__('Not blocked', 'repute')),
            },
            __('Block', 'repute') => $block === null ? null : "$block->range ({$block->kind->label()})",
            __('Reason', 'repute') => $block === null || $block->reason === '' ? null : Entry::label($block->reason),
            __('Ends', 'repute') => $block === null ? null : $this->times->relative($block->until),
        ]), Ui::buttons(...$buttons));
    }

    private function community(Address $address): Html
    {
        $answer = $this->cache->get("lookup_$address");
        $ask = Ui::link(__('Ask the server', 'repute'), Url::action('look_up', ['address' => "$address"]), '.button');
        return Ui::card(__('In the community', 'repute'), match (true) {
            !$this->settings->isCommunity() => Html::of(
                'p',
                __('In local mode nobody is asked.', 'repute') . ' ',
                Ui::link(__('Connect to a server', 'repute'), Url::of('repute-setup')),
            ),
            !$address->isPublic() => Html::of('p', __('A private address has no reputation.', 'repute')),
            $answer === null => Ui::buttons($ask),
            default => $this->reputation($address, array_filter($answer, is_scalar(...))),
        });
    }

    /** @param array<array-key, scalar> $answer */
    private function reputation(Address $address, array $answer): Html
    {
        $text = static fn (string $field): ?string => isset($answer[$field]) ? (string) $answer[$field] : null;
        $score = (int) $text('abuseConfidencePercentage');
        $tone = $score >= $this->scores->threshold() ? 'bad' : ($score > 0 ? 'warning' : 'good');
        $last = strtotime($text('lastReportedAt') ?? '');
        $page = $this->links->url('address', "/ip/$address");
        return Html::join(Ui::facts([
            __('Confidence of abuse', 'repute') => Ui::badge("$score / 100", $tone),
            __('Protected', 'repute') => $text('isWhitelisted') === '1' ? __('Yes', 'repute') : null,
            __('Reports', 'repute') => number_format_i18n((int) $text('totalReports')),
            __('Reporters', 'repute') => $text('numDistinctUsers'),
            __('Last reported', 'repute') => $this->times->relative($last === false ? null : $last),
            __('Country', 'repute') => $text('countryCode'),
            __('Network', 'repute') => $text('isp'),
        ]), $page === '' ? null : Ui::buttons(Ui::link(__('See the full record', 'repute'), $page)));
    }
}
