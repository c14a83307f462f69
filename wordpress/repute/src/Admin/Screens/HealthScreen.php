<?php

declare(strict_types=1);

namespace Repute\Admin\Screens;

use Repute\Admin\Input;
use Repute\Admin\JobRunner;
use Repute\Admin\Outcome;
use Repute\Admin\Screen;
use Repute\Admin\Url;
use Repute\Admin\View\Times;
use Repute\Admin\View\Ui;
use Repute\Health\Check;
use Repute\Health\Checks;
use Repute\Health\Grade;
use Repute\Html;
use Repute\Jobs\Job;
use Repute\Jobs\Scheduler;
use Repute\Storage\Migrator;

final class HealthScreen implements Screen
{
    public function __construct(
        private readonly Checks $checks,
        private readonly Scheduler $scheduler,
        private readonly JobRunner $runner,
        private readonly Migrator $migrator,
        private readonly Times $times,
    ) {
    }

    public static function title(): string
    {
        return __('Health', 'repute');
    }

    public function actions(): array
    {
        return [
            'run' => fn (Input $input): Outcome => new Outcome($this->runner->run($input->text('job'))),
            'repair' => $this->repair(...),
        ];
    }

    public function render(Input $input): Html
    {
        $checks = array_map(self::check(...), array_values($this->checks->problems() + $this->checks->all()));
        $headings = [__('Job', 'repute'), __('Last run', 'repute'), __('Due', 'repute'), __('Action', 'repute')];
        $jobs = array_map($this->job(...), array_values($this->scheduler->jobs()));
        return Html::of(
            'div.repute-narrow',
            Ui::card(__('Checks', 'repute'), Html::of('ul.repute-checks', ...$checks)),
            Ui::card(__('Background jobs', 'repute'), Ui::table($headings, $jobs)),
            Ui::card(
                __('If you are ever locked out', 'repute'),
                Html::of('p', __('Open the site from another network, such as your phone\'s, or run:', 'repute')),
                Html::of('pre', 'wp repute unblock <address>'),
                Html::of('p', __('Renaming the folder wp-content/plugins/repute switches the plugin off.', 'repute')),
            ),
        );
    }

    private static function check(Check $check): Html
    {
        $hasLink = $check->url !== '' && $check->grade !== Grade::Good;
        return Html::of('li', match ($check->grade) {
            Grade::Good => Ui::badge(__('Good', 'repute'), 'good'),
            Grade::Recommended => Ui::badge(__('Warning', 'repute'), 'warning'),
            Grade::Critical => Ui::badge(__('Critical', 'repute'), 'bad'),
        }, Html::of(
            'div',
            Html::of('strong', $check->title),
            Html::of('p', "$check->explanation ", $hasLink ? Ui::link($check->linkLabel, $check->url) : null),
        ));
    }

    /** @return list<Html> */
    private function job(Job $job): array
    {
        $error = $this->scheduler->lastError($job->name);
        return [
            Html::join($job->label, $error === '' ? null : Html::of('p.repute-error', $error)),
            $this->times->relative($this->scheduler->lastRun($job->name)),
            $this->times->relative($this->scheduler->nextRun($job->name)),
            Ui::link(__('Run now', 'repute'), Url::action('run', ['job' => $job->name])),
        ];
    }

    private function repair(): Outcome
    {
        $this->migrator->repair();
        return new Outcome(__('The missing tables were created.', 'repute'), next: Url::of('repute-health'));
    }
}
