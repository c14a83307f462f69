<?php

declare(strict_types=1);

namespace ReputePro\Audit;

use Repute\Admin\Input;
use Repute\Admin\Screen;
use Repute\Admin\Url;
use Repute\Admin\View\Table;
use Repute\Admin\View\TableRow;
use Repute\Admin\View\Times;
use Repute\Admin\View\Ui;
use Repute\Clock;
use Repute\Html;
use Repute\Settings\Settings;
use Repute\Storage\Where;

final class AuditScreen implements Screen
{
    /** The fields of the query that narrow the list. */
    private const VIEW = ['s', 'event', 'days', 'actor', 'site'];

    public function __construct(
        private readonly Trail $trail,
        private readonly Export $export,
        private readonly Settings $settings,
        private readonly Times $times,
        private readonly Clock $clock,
    ) {
    }

    public static function title(): string
    {
        return __('Audit log', 'repute-pro');
    }

    public function actions(): array
    {
        return [
            'export_csv' => fn (Input $input) => $this->export->csv($input->text('s'), $this->where($input)),
            'export_json' => fn (Input $input) => $this->export->json($input->text('s'), $this->where($input)),
        ];
    }

    public function render(Input $input): Html
    {
        $table = new Table(
            $input,
            [
                'event_type' => __('Event', 'repute-pro'),
                'object' => __('Object', 'repute-pro'),
                'details' => __('Change', 'repute-pro'),
                'actor' => __('By', 'repute-pro'),
                ...(is_multisite() ? ['site' => __('Site', 'repute-pro')] : []),
                'created_at' => __('When', 'repute-pro'),
            ],
            ['event_type', 'actor', 'created_at'],
            __('Nothing has been recorded yet.', 'repute-pro'),
            filters: $this->filters(),
        );
        $page = $this->trail->page($input->listing(), $this->where($input));
        $view = array_filter(array_combine(self::VIEW, array_map($input->text(...), self::VIEW)));
        /* translators: %d: a number of days */
        $intro = __('Who changed what, and from where. Entries are kept for %d days.', 'repute-pro');
        return Html::join(
            Ui::intro(sprintf($intro, $this->settings->int('audit_days'))),
            $this->settings->bool('audit_enabled') ? null : Ui::warning(__('Recording is off.', 'repute-pro')),
            $table->render($page, $this->row(...), __('Search the audit log', 'repute-pro')),
            $page->total === 0 ? null : Ui::buttons(
                Ui::link(__('Export CSV', 'repute-pro'), Url::action('export_csv', $view), '.button'),
                Ui::link(__('Export JSON', 'repute-pro'), Url::action('export_json', $view), '.button'),
            ),
        );
    }

    private function where(Input $input): Where
    {
        $id = static fn (string $field): ?int => $input->number($field) > 0 ? $input->number($field) : null;
        $where = (new Where())
            ->equals('event_type', Event::tryFrom($input->text('event'))?->value)
            ->equals('actor_id', $id('actor'))
            ->equals('site_id', $id('site'));
        $days = min($input->number('days'), 3650);
        return $days > 0 ? $where->and('created_at >= ?', [$this->clock->datetime(-$days * 86_400)]) : $where;
    }

    /** @return array<string, array<array-key, string>> */
    private function filters(): array
    {
        $events = ['' => __('All events', 'repute-pro')];
        foreach (Event::cases() as $event) {
            $events[$event->value] = $event->label();
        }
        $sites = ['' => __('All sites', 'repute-pro')];
        foreach (is_multisite() ? $this->trail->siteIds() : [] as $id) {
            $sites[$id] = self::siteName($id);
        }
        return [
            'event' => $events,
            'actor' => ['' => __('Anyone', 'repute-pro')] + $this->trail->actors(),
            'days' => [
                '' => __('Any time', 'repute-pro'),
                1 => __('Last 24 hours', 'repute-pro'),
                7 => __('Last 7 days', 'repute-pro'),
                30 => __('Last 30 days', 'repute-pro'),
            ],
            ...(is_multisite() ? ['site' => $sites] : []),
        ];
    }

    private function row(Entry $entry): TableRow
    {
        $lines = [];
        foreach ($entry->change->describe() as $field => $line) {
            $lines[] = Html::of('li', Html::of('span', "$field: "), Html::of('bdi', $line));
        }
        $actor = $entry->actor === '' ? null : Html::of('div', Html::of('bdi', $entry->actor));
        $when = $this->times->relative($entry->createdAt);
        // A phone shows only the first column until the row is opened.
        $gist = Html::of('span.repute-gist', Html::of('bdi', $entry->object), ' ', $when);
        return new TableRow((string) $entry->id, [
            'event_type' => Html::join(Html::of('strong', $entry->label()), $gist),
            'object' => Html::of('bdi', $entry->object),
            'details' => Html::of('ul.repute-details', ...$lines),
            'actor' => Html::join($actor, Ui::address($entry->address)),
            'site' => is_multisite() ? self::siteName($entry->siteId) : null,
            'created_at' => $when,
        ]);
    }

    private static function siteName(int $id): string
    {
        $site = get_site($id);
        return $site === null ? "#$id" : untrailingslashit($site->domain . $site->path);
    }
}
