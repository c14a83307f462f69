<?php

declare(strict_types=1);

namespace Repute\Admin\Screens;

use Repute\Admin\Input;
use Repute\Admin\Outcome;
use Repute\Admin\Screen;
use Repute\Admin\View\Form;
use Repute\Admin\View\Ui;
use Repute\Guard\Setup;
use Repute\Html;
use Repute\Settings\Settings;

/** Leads through the three steps that put the guard in front of WordPress. */
final class GuardScreen implements Screen
{
    public function __construct(private readonly Setup $setup, private readonly Settings $settings)
    {
    }

    public static function title(): string
    {
        return __('Guard', 'repute');
    }

    public function actions(): array
    {
        return [
            'enable' => fn (): Outcome => $this->switchTo(true),
            'disable' => fn (): Outcome => $this->switchTo(false),
            'prove' => $this->prove(...),
        ];
    }

    public function render(Input $input): Html
    {
        $isOn = $this->settings->bool('guard_enabled');
        $state = match (true) {
            !$isOn => Ui::badge(__('Off', 'repute')),
            $this->setup->isLoaded() => Ui::badge(__('Running', 'repute'), 'good'),
            default => Ui::badge(__('On, but not loaded by PHP', 'repute'), 'warning'),
        };
        $switch = $isOn
            ? Form::button(__('Switch off', 'repute'), 'disable')
            : Form::button(__('Switch on', 'repute'), 'enable', isPrimary: true);
        $later = Ui::hint(__('Switch the guard on first.', 'repute'));
        $test = Html::join(
            Html::of('p', __('The site sends itself a request that only the guard can answer.', 'repute')),
            Form::post(Ui::buttons(Form::button(__('Test the guard', 'repute'), 'prove', isPrimary: true))),
        );
        return Html::of(
            'div.repute-narrow',
            Ui::intro(
                __('The guard applies blocks and the firewall before WordPress and its plugins start.', 'repute') . ' ',
                __('It is optional: without it, the same checks run a moment later.', 'repute'),
            ),
            Ui::card(__('1. Switch it on', 'repute'), Form::post(Ui::buttons($switch, $state))),
            Ui::card(__('2. Tell PHP to load it', 'repute'), $isOn ? $this->directives() : $later),
            Ui::card(__('3. Test it', 'repute'), $isOn ? $test : $later),
        );
    }

    private function directives(): Html
    {
        $likely = PHP_SAPI === 'apache2handler' ? 'apache' : 'user_ini';
        $drawers = [];
        foreach ($this->setup->directives() as $server => $directive) {
            $drawers[] = Ui::drawer($directive['place'], $server === $likely, Html::of('pre', $directive['text']));
        }
        if ($drawers === []) {
            return Ui::warning(__('The guard\'s files could not be written. The test below says why.', 'repute'));
        }
        return Html::join(
            Html::of('p', __('Add one of these. The open one should fit this server.', 'repute')),
            Html::join(...$drawers),
            Ui::warning(
                __('Take the line out before you move the site or delete wp-content/repute-guard.', 'repute') . ' ',
                __('If the file is missing, PHP fails on every page. Removing the plugin is safe.', 'repute'),
            ),
        );
    }

    private function switchTo(bool $isOn): Outcome
    {
        $errors = $this->settings->update(['guard_enabled' => $isOn]);
        $message = $isOn ? __('The guard is switched on.', 'repute') : __('The guard is switched off.', 'repute');
        return $errors === []
            ? new Outcome($message)
            : Outcome::error(__('Nothing was saved.', 'repute'), array_values($errors));
    }

    private function prove(): Outcome
    {
        $problem = $this->setup->prove();
        return $problem === null
            ? new Outcome(__('The guard answered. It runs before WordPress.', 'repute'))
            : Outcome::error($problem);
    }
}
