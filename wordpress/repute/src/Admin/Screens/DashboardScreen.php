<?php

declare(strict_types=1);

namespace Repute\Admin\Screens;

use Repute\Admin\Input;
use Repute\Admin\Screen;
use Repute\Admin\Url;
use Repute\Admin\View\Chart;
use Repute\Admin\View\RecentEvents;
use Repute\Admin\View\Ui;
use Repute\Blocks\Blocklist;
use Repute\Features;
use Repute\Health\Check;
use Repute\Health\Checks;
use Repute\Html;
use Repute\Reports\Queue;
use Repute\Reports\Status;
use Repute\Service\Account;
use Repute\Service\Links;
use Repute\Settings\Schema;
use Repute\Settings\Settings;
use Repute\Stats\Metric;
use Repute\Stats\Stats;

final class DashboardScreen implements Screen
{
    public function __construct(
        private readonly Stats $stats,
        private readonly Blocklist $blocklist,
        private readonly Queue $queue,
        private readonly Checks $checks,
        private readonly Features $features,
        private readonly Settings $settings,
        private readonly Schema $schema,
        private readonly Account $account,
        private readonly Links $links,
        private readonly RecentEvents $events,
    ) {
    }

    public static function title(): string
    {
        return __('Dashboard', 'repute');
    }

    public function actions(): array
    {
        return [];
    }

    public function render(Input $input): Html
    {
        $days = $input->number('tab') === 30 ? 30 : 7;
        $series = array_map(fn (Metric $metric): array => $this->stats->daily($metric, $days), [
            __('Failed logins', 'repute') => Metric::FailedLogins,
            __('Firewall hits', 'repute') => Metric::FirewallHits,
            __('Spam', 'repute') => Metric::Spam,
            __('XML-RPC abuse', 'repute') => Metric::XmlRpcAbuse,
            __('Bad reputation', 'repute') => Metric::ReputationBlocks,
        ]);
        return Html::join(
            $this->verdict(),
            Ui::tabs([7 => __('Last 7 days', 'repute'), 30 => __('Last 30 days', 'repute')], "$days"),
            $this->tiles($days),
            Ui::card(__('Attacks by day', 'repute'), (new Chart($series))->render()),
            Ui::columns($this->events->card(), $this->protection(), $this->community()),
        );
    }

    private function verdict(): Html
    {
        $problems = $this->checks->problems();
        $level = $this->schema->all()['protection_level']->choices[$this->settings->string('protection_level')] ?? '';
        [$tone, $title] = match (true) {
            !$this->settings->isEnforcing() => ['warning', __('Watching, but refusing nobody', 'repute')],
            !$this->settings->bool('auto_block'), !$this->settings->bool('firewall_enabled')
                => ['warning', __('Partly protected: automatic blocks or the firewall are off', 'repute')],
            $problems !== [] => ['warning', __('Protected, but something needs you', 'repute')],
            default => ['good', __('This site is protected', 'repute')],
        };
        $text = $problems === []
            /* translators: %s: a level, such as "Medium" */
            ? sprintf(__('Protection level: %s. All checks pass.', 'repute'), $level)
            : implode('. ', array_map(static fn (Check $check): string => $check->title, $problems)) . '.';
        return Html::of(
            "div.repute-card.repute-verdict.is-$tone",
            Html::of('span.dashicons.dashicons-shield')->with(['aria-hidden' => 'true']),
            Html::of('div', Html::of('h2', $title), Html::of('p', $text)),
            $problems === [] ? null : Ui::link(__('See what to do', 'repute'), Url::of('repute-health'), '.button'),
        );
    }

    private function tiles(int $days): Html
    {
        $tile = static fn (string $label, int $count, string $page): Html => Ui::link(
            Html::join(Html::of('span', $label), ' ', Html::of('b', number_format_i18n($count))),
            Url::of($page),
        );
        $attacks = $this->stats->total([...Metric::ATTACKS, Metric::FirewallHits], $days);
        return Html::of(
            'div.repute-tiles',
            $tile(__('Attacks', 'repute'), $attacks, 'repute-log'),
            $tile(__('Automatic blocks', 'repute'), $this->stats->total([Metric::Blocks], $days), 'repute-blocks'),
            $tile(__('Reports sent', 'repute'), $this->stats->total([Metric::ReportsSent], $days), 'repute-queue'),
            $tile(__('Blocked now', 'repute'), $this->blocklist->count(), 'repute-blocks'),
        );
    }

    private function protection(): Html
    {
        $schema = $this->schema->all();
        $facts = [];
        foreach (array_intersect_key($this->features->all(), $schema) as $key => $label) {
            $state = $this->settings->bool($key)
                ? Ui::badge(__('On', 'repute'), 'good')
                : Ui::badge(__('Off', 'repute'));
            $facts[$label] = Ui::link($state, Url::of('repute-settings', ['tab' => $schema[$key]->section]));
        }
        return Ui::card(__('Protection', 'repute'), Ui::facts($facts));
    }

    private function community(): Html
    {
        if (!$this->settings->isCommunity()) {
            return Ui::card(
                __('Community', 'repute'),
                Html::of('p', __('In local mode nobody is asked.', 'repute')),
                Html::of('p', __('With a Repute server, an attacker seen on one site is refused on all.', 'repute')),
                Ui::buttons(Ui::link(__('Connect to a server', 'repute'), Url::of('repute-setup'), '.button')),
            );
        }
        $page = $this->links->url('account', '/dashboard');
        return Ui::card(__('Community', 'repute'), Ui::facts([
            __('Key', 'repute') => match (true) {
                $this->account->isKeyRefused() => Ui::badge(__('Refused', 'repute'), 'bad'),
                $this->account->verifiedAt() === null => Ui::badge(__('Not confirmed', 'repute'), 'warning'),
                default => Ui::badge(__('Accepted', 'repute'), 'good'),
            },
            __('Plan', 'repute') => $this->account->verifiedAt() === null ? null : $this->account->plan()->name,
            __('Checks a day', 'repute') => $this->quota('checksPerDay'),
            __('Reports a day', 'repute') => $this->quota('reportsPerDay'),
            __('Reports waiting', 'repute') => number_format_i18n($this->queue->count(Status::Pending)),
        ]), $page === '' ? null : Ui::buttons(Ui::link(__('Your account', 'repute'), $page)));
    }

    private function quota(string $name): ?string
    {
        $limit = ((array) ($this->account->description()['rateLimits'] ?? []))[$name] ?? null;
        return is_int($limit) ? ($limit < 0 ? __('Unlimited', 'repute') : number_format_i18n($limit)) : null;
    }
}
