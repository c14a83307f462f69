<?php

declare(strict_types=1);

namespace Repute\Admin\View;

use Repute\Admin\Input;
use Repute\Html;
use Repute\Settings\Setting;
use Repute\Settings\Type;

/** The control for a setting, chosen by its type, and the way back from the form to a value. */
final class SettingField
{
    /** @param mixed $value What is stored, or what was typed and refused. */
    public function __construct(
        private readonly Setting $setting,
        private readonly mixed $value,
        private readonly ?string $error = null,
    ) {
    }

    /**
     * @param array<string, Setting> $settings
     * @return array<string, mixed> Their values in the form. An empty field keeps a secret as it is.
     */
    public static function read(array $settings, Input $input): array
    {
        $values = [];
        foreach ($settings as $key => $setting) {
            $value = $input->group('settings')[$key] ?? null;
            if ($setting->type === Type::Secret && $value === '') {
                $value = isset($input->group('forget')[$key]) ? '' : null;
            }
            if ($value !== null) {
                $values[$key] = $value;
            }
        }
        return $values;
    }

    /** A row of WordPress's `form-table`. */
    public function row(): Html
    {
        $label = Html::of('label', $this->setting->label)
            ->with(['for' => $this->setting->type === Type::Choices ? null : $this->id()]);
        $help = Ui::hint($this->setting->help)->with(['id' => "{$this->id()}-help"]);
        $cell = Html::of('td', $this->control(), $this->setting->help === '' ? null : $help);
        return Html::of('tr', Html::of('th', $label)->with(['scope' => 'row']), $cell);
    }

    /** With its error, if there is one. */
    public function control(): Html
    {
        $control = $this->bareControl()->with([
            'id' => $this->id(),
            'aria-label' => $this->setting->label,
            'aria-invalid' => $this->error === null ? null : 'true',
            'aria-describedby' => $this->setting->help === '' ? null : "{$this->id()}-help",
        ]);
        // A browser says nothing of a box that is not ticked, so a hidden field speaks for it.
        $isTicked = in_array($this->setting->type, [Type::Boolean, Type::Choices], true);
        return Html::join(
            $isTicked ? Form::input('hidden', $this->name()) : null,
            $control,
            $this->setting->type === Type::Secret && $this->value !== '' ? $this->forget() : null,
            $this->error === null ? null : Html::of('p.repute-error', $this->error),
        );
    }

    private function bareControl(): Html
    {
        $name = $this->name();
        $text = implode("\n", array_filter((array) $this->value, is_scalar(...)));
        return match ($this->setting->type) {
            Type::Boolean => Form::input('checkbox', $name, '1')->with(['checked' => $text === '1']),
            Type::Integer => Form::input('number', $name, $text)
                ->with(['min' => $this->setting->min, 'max' => $this->setting->max, 'required' => true]),
            Type::Text => Form::input('text', $name, $text)->with(['class' => 'regular-text']),
            Type::Url => Form::input('url', $name, $text)->with(['class' => 'regular-text code']),
            Type::Secret => Form::input('password', $name)->with([
                'class' => 'regular-text',
                'autocomplete' => 'new-password',
                'placeholder' => $text === '' ? null : __('Stored. Type to replace it.', 'repute'),
            ]),
            Type::Choice => Form::select($name, $this->setting->choices, $text),
            Type::Choices => $this->checkboxes(explode("\n", $text)),
            Type::Lines, Type::Ranges => Html::of('textarea.regular-text.code', $text)
                ->with(['name' => $name, 'rows' => 4, 'placeholder' => __('One on each line', 'repute')]),
        };
    }

    /** @param list<string> $ticked */
    private function checkboxes(array $ticked): Html
    {
        $boxes = [];
        foreach ($this->setting->choices as $value => $label) {
            $isTicked = in_array("$value", $ticked, true);
            $boxes[] = Html::of('div', Form::option('checkbox', "{$this->name()}[]", "$value", $isTicked, $label));
        }
        return Html::of('fieldset', ...$boxes);
    }

    private function forget(): Html
    {
        $name = "forget[{$this->setting->key}]";
        return Html::of('p', Form::option('checkbox', $name, '1', false, __('Remove the stored value', 'repute')));
    }

    private function name(): string
    {
        return "settings[{$this->setting->key}]";
    }

    private function id(): string
    {
        return "repute-{$this->setting->key}";
    }
}
