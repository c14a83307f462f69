<?php

declare(strict_types=1);

namespace Repute\Admin\Screens;

use Repute\Admin\Input;
use Repute\Admin\JobRunner;
use Repute\Admin\Outcome;
use Repute\Admin\Screen;
use Repute\Admin\Url;
use Repute\Admin\View\Form;
use Repute\Admin\View\Table;
use Repute\Admin\View\TableRow;
use Repute\Admin\View\Times;
use Repute\Admin\View\Ui;
use Repute\Html;
use Repute\Jobs\Scheduler;
use Repute\Reports\Queue;
use Repute\Reports\Report;
use Repute\Reports\ReportType;
use Repute\Reports\Status;
use Repute\Service\Account;
use Repute\Service\Pauses;
use Repute\Settings\Settings;

final class QueueScreen implements Screen
{
    public function __construct(
        private readonly Queue $queue,
        private readonly Scheduler $scheduler,
        private readonly JobRunner $runner,
        private readonly Settings $settings,
        private readonly Account $account,
        private readonly Pauses $pauses,
        private readonly Times $times,
    ) {
    }

    public static function title(): string
    {
        return __('Report queue', 'repute');
    }

    public function actions(): array
    {
        return [
            'run' => fn (): Outcome => new Outcome($this->runner->sendReports(), 'info'),
            'retry' => fn (Input $input): Outcome
                => self::revived(array_sum(array_map($this->queue->retry(...), self::ids($input)))),
            'retry_all' => fn (): Outcome => self::revived($this->queue->retry()),
            'remove' => $this->remove(...),
        ];
    }

    public function render(Input $input): Html
    {
        $statuses = ['' => __('All states', 'repute')];
        foreach (Status::cases() as $status) {
            $statuses[$status->value] = $status->label();
        }
        $table = new Table(
            $input,
            [
                'address' => __('Address', 'repute'),
                'comment' => __('Report', 'repute'),
                'status' => __('State', 'repute'),
                'tries' => __('Tries', 'repute'),
                'created_at' => __('Queued', 'repute'),
            ],
            ['address', 'status', 'tries', 'created_at'],
            __('No reports in the last seven days.', 'repute'),
            ['retry' => __('Retry', 'repute'), 'remove' => __('Remove', 'repute')],
            ['status' => $statuses],
        );
        $page = $this->queue->page($input->listing(), Status::tryFrom($input->text('status')));
        return Html::join(
            Ui::intro(__('Reports go to your server in the background, so no visitor waits for them.', 'repute')),
            $this->obstacle(),
            $this->settings->isCommunity() ? $this->summary() : null,
            $table->render($page, $this->row(...), __('Search reports', 'repute')),
        );
    }

    private function obstacle(): ?Html
    {
        $text = match (true) {
            !$this->settings->isCommunity() => __('In local mode nothing is reported.', 'repute'),
            $this->account->isKeyRefused() => __('Sending is paused, because the server refused the key.', 'repute'),
            default => null,
        };
        $link = Ui::link(__('Connect to a server', 'repute'), Url::of('repute-setup'));
        return $text === null ? null : Ui::warning("$text ", $link);
    }

    private function summary(): Html
    {
        $failed = $this->queue->count(Status::Failed);
        $oldest = $this->queue->waitingSince();
        $pause = $this->pauses->until(Pauses::REPORTS);
        $facts = Ui::facts([
            __('Waiting', 'repute') => number_format_i18n($this->queue->count(Status::Pending)),
            __('Failed', 'repute') => number_format_i18n($failed),
            __('Oldest waiting', 'repute') => $oldest === null ? '—' : $this->times->relative($oldest),
            __('Last run', 'repute') => $this->times->relative($this->scheduler->lastRun(JobRunner::QUEUE_JOB)),
            __('The server takes more', 'repute') => $pause === null ? null : $this->times->relative($pause),
        ]);
        return Ui::card(__('Sending', 'repute'), $facts->with(['class' => 'repute-facts is-wide']), Form::post(
            Ui::buttons(
                Form::button(__('Run now', 'repute'), 'run', isPrimary: true),
                $failed > 0 ? Form::button(__('Retry all failed', 'repute'), 'retry_all') : null,
            ),
        ));
    }

    private function row(Report $report): TableRow
    {
        $fields = ['items' => [$report->id]];
        $retry = $report->status === Status::Failed ? [__('Retry', 'repute') => Url::action('retry', $fields)] : [];
        $state = Ui::badge($report->status->label(), match ($report->status) {
            Status::Completed => 'good',
            Status::Failed => 'bad',
            default => 'plain',
        });
        return new TableRow((string) $report->id, [
            'address' => Ui::address($report->address),
            'comment' => $report->type === ReportType::Positive ? __('Vouched for', 'repute') : $report->comment,
            'status' => Html::join($state, $report->lastError === '' ? null : Ui::hint($report->lastError)),
            'tries' => $report->tries,
            'created_at' => $this->times->relative($report->createdAt),
        ], [...$retry, __('Remove', 'repute') => Url::action('remove', $fields)]);
    }

    private function remove(Input $input): Outcome
    {
        $count = count(array_filter(self::ids($input), $this->queue->remove(...)));
        /* translators: %d: number of reports */
        return new Outcome(sprintf(_n('%d report removed.', '%d reports removed.', $count, 'repute'), $count));
    }

    /** @return list<int> */
    private static function ids(Input $input): array
    {
        return array_map(static fn (string $id): int => (int) $id, $input->selection());
    }

    private static function revived(int $count): Outcome
    {
        /* translators: %d: number of reports */
        $message = _n('%d report will be sent again.', '%d reports will be sent again.', $count, 'repute');
        return new Outcome(sprintf($message, $count));
    }
}
