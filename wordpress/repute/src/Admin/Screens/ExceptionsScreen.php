<?php

declare(strict_types=1);

namespace Repute\Admin\Screens;

use Repute\Admin\Input;
use Repute\Admin\Outcome;
use Repute\Admin\Screen;
use Repute\Admin\Url;
use Repute\Admin\View\Form;
use Repute\Admin\View\Table;
use Repute\Admin\View\TableRow;
use Repute\Admin\View\Times;
use Repute\Admin\View\Ui;
use Repute\Firewall\Exceptions;
use Repute\Firewall\Group;
use Repute\Firewall\Policy;
use Repute\Firewall\RuleException;
use Repute\Html;
use Repute\InvalidInput;

final class ExceptionsScreen implements Screen
{
    public function __construct(private readonly Exceptions $exceptions, private readonly Times $times)
    {
    }

    public static function title(): string
    {
        return __('Firewall exceptions', 'repute');
    }

    public function actions(): array
    {
        return ['add' => $this->add(...), 'remove' => $this->remove(...)];
    }

    public function render(Input $input): Html
    {
        $table = new Table(
            $input,
            [
                'path_prefix' => __('Path starts with', 'repute'),
                'rule_id' => __('Rule', 'repute'),
                'rule_group' => __('Group', 'repute'),
                'note' => __('Note', 'repute'),
                'created_at' => __('Added', 'repute'),
            ],
            ['path_prefix', 'rule_id', 'rule_group', 'created_at'],
            __('There are no exceptions, so every rule applies everywhere.', 'repute'),
            ['remove' => __('Remove', 'repute')],
        );
        $page = $this->exceptions->page($input->listing());
        return Html::join(
            Ui::intro(
                __('If the firewall refused a harmless request, one click in the log adds its exception.', 'repute'),
                ' ',
                Ui::link(__('Open the log', 'repute'), Url::of('repute-log')),
            ),
            Ui::card(__('Add an exception', 'repute'), self::form($input)),
            $table->render($page, $this->row(...), __('Search exceptions', 'repute')),
        );
    }

    private static function form(Input $input): Html
    {
        $groups = ['' => __('Any', 'repute')];
        foreach (Group::cases() as $group) {
            $groups[$group->value] = $group->label();
        }
        $rules = array_keys(Policy::rules());
        $rules = ['' => __('Any', 'repute'), ...array_combine($rules, $rules)];
        $text = static fn (string $name): Html => Form::input('text', $name, $input->text($name));
        return Form::post(Form::row(
            Form::field(__('Path starts with', 'repute'), $text('path')->with(['placeholder' => '/checkout/'])),
            Form::field(__('Rule', 'repute'), Form::select('rule', $rules, $input->text('rule'))),
            Form::field(__('Group', 'repute'), Form::select('group', $groups, $input->text('group'))),
            Form::field(__('Note', 'repute'), $text('note')->with(['maxlength' => 255])),
            Form::button(__('Add', 'repute'), 'add', isPrimary: true),
        ));
    }

    private function row(RuleException $exception): TableRow
    {
        $code = static fn (string $text): Html|string => $text === '' ? __('Any', 'repute') : Html::of('code', $text);
        return new TableRow((string) $exception->id, [
            'path_prefix' => $code($exception->pathPrefix),
            'rule_id' => $code($exception->ruleId),
            'rule_group' => Group::tryFrom($exception->group)?->label() ?? __('Any', 'repute'),
            'note' => $exception->note,
            'created_at' => $this->times->relative($exception->createdAt),
        ], [__('Remove', 'repute') => Url::action('remove', ['items' => [$exception->id]])]);
    }

    private function add(Input $input): Outcome
    {
        if ($input->text('rule') !== '' && !isset(Policy::rules()[$input->text('rule')])) {
            throw new InvalidInput(__('There is no such rule.', 'repute'));
        }
        $this->exceptions->add($input->text('rule'), $input->text('group'), $input->text('path'), $input->text('note'));
        return new Outcome(__('The exception is in force.', 'repute'));
    }

    private function remove(Input $input): Outcome
    {
        $removed = array_filter($input->selection(), fn (string $id): bool => $this->exceptions->remove((int) $id));
        /* translators: %d: number of exceptions */
        $message = _n('%d exception removed.', '%d exceptions removed.', count($removed), 'repute');
        return new Outcome(sprintf($message, count($removed)));
    }
}
