<?php

declare(strict_types=1);

namespace ReputePro\Group;

use Repute\Admin\Input;
use Repute\Admin\Outcome;
use Repute\Admin\Screen;
use Repute\Admin\Url;
use Repute\Admin\View\Table;
use Repute\Admin\View\TableRow;
use Repute\Admin\View\Times;
use Repute\Admin\View\Ui;
use Repute\Blocks\Blocklist;
use Repute\Blocks\Whitelist;
use Repute\Html;
use Repute\Jobs\Scheduler;

final class GroupScreen implements Screen
{
    public function __construct(
        private readonly Entries $entries,
        private readonly Sync $sync,
        private readonly Scheduler $scheduler,
        private readonly Blocklist $blocklist,
        private readonly Whitelist $whitelist,
        private readonly Waivers $waivers,
        private readonly OwnReports $ownReports,
        private readonly CategoryNames $categories,
        private readonly Times $times,
    ) {
    }

    public static function title(): string
    {
        return __('Group list', 'repute-pro');
    }

    public function actions(): array
    {
        return ['sync' => $this->syncNow(...)];
    }

    public function render(Input $input): Html
    {
        $intro = Ui::intro(__('What the other sites of your account report is blocked here for a day.', 'repute-pro'));
        if (!$this->sync->isOn()) {
            $advice = __('It needs community mode, and "Group blocks" switched on.', 'repute-pro');
            $settings = Ui::link(__('Open the settings', 'repute-pro'), Url::of('repute-settings'));
            return Html::join($intro, Ui::warning($advice, ' ', $settings));
        }
        $table = new Table(
            $input,
            [
                'address' => __('Address', 'repute-pro'),
                'state' => __('On this site', 'repute-pro'),
                'reporter' => __('Reported by', 'repute-pro'),
                'categories' => __('Categories', 'repute-pro'),
                'starts_at' => __('Listed', 'repute-pro'),
                'ends_at' => __('Ends', 'repute-pro'),
            ],
            ['address', 'reporter', 'starts_at', 'ends_at'],
            __('The list is empty.', 'repute-pro'),
        );
        $error = $this->scheduler->lastError(Sync::JOB);
        return Html::join(
            $intro,
            $error === '' ? null : Ui::warning(__('The last sync failed.', 'repute-pro'), ' ', $error),
            $table->render($this->entries->page($input->listing()), $this->row(...), __('Search', 'repute-pro')),
            Ui::buttons(Ui::link(__('Sync now', 'repute-pro'), Url::action('sync'), '.button')),
            Ui::hint(__('Last sync:', 'repute-pro'), ' ', $this->times->relative($this->scheduler->lastRun(Sync::JOB))),
        );
    }

    private function row(Entry $entry): TableRow
    {
        $range = (string) $entry->range;
        return new TableRow($range, [
            'address' => Ui::address($range),
            'state' => $this->state($entry),
            'reporter' => $entry->reporter,
            'categories' => $this->categories->of($entry->categories),
            'starts_at' => $this->times->relative($entry->start),
            'ends_at' => $this->times->relative($entry->end),
        ], [__('Show blocks', 'repute-pro') => Url::of('repute-blocks', ['s' => $range])]);
    }

    private function state(Entry $entry): Html
    {
        return match (true) {
            $this->whitelist->covers($entry->range) => Ui::badge(__('Whitelisted', 'repute-pro'), 'good'),
            $this->blocklist->covering($entry->range) !== [] => Ui::badge(__('Blocked', 'repute-pro'), 'bad'),
            $this->waivers->has($entry->range) => Ui::badge(__('Unblocked by hand', 'repute-pro')),
            $this->ownReports->explain($entry) => Ui::badge(__('Reported only here', 'repute-pro')),
            default => Ui::badge(__('Not blocked', 'repute-pro')),
        };
    }

    private function syncNow(): Outcome
    {
        return $this->scheduler->run(Sync::JOB)
            ? new Outcome(__('The list is up to date.', 'repute-pro'))
            : Outcome::error(__('The list could not be fetched.', 'repute-pro'));
    }
}
