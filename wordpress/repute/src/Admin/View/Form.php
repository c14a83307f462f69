<?php

declare(strict_types=1);

namespace Repute\Admin\View;

use Repute\Admin\Input;
use Repute\Admin\Url;
use Repute\Html;

/** Forms that go back to the screen on show, and their controls. */
final class Form
{
    public static function post(?Html ...$content): Html
    {
        $origin = Html::printedBy(static fn () => wp_referer_field());
        $nonce = self::hidden(['_wpnonce' => wp_create_nonce(Url::nonceName(Url::currentPage()))]);
        $target = Url::here(array_filter(['tab' => Input::current()->text('tab')]));
        return Html::of('form', $origin, $nonce, ...$content)->with(['method' => 'post', 'action' => $target]);
    }

    public static function button(string $label, string $action, bool $isPrimary = false): Html
    {
        return Html::of($isPrimary ? 'button.button.button-primary' : 'button.button', $label)
            ->with(['name' => 'action', 'value' => $action]);
    }

    /** @param array<array-key, mixed> $fields */
    public static function hidden(array $fields, string $group = ''): Html
    {
        $inputs = [];
        foreach ($fields as $key => $value) {
            $name = $group === '' ? (string) $key : "{$group}[$key]";
            $inputs[] = is_array($value) ? self::hidden($value, $name) : self::input('hidden', $name, (string) $value);
        }
        return Html::join(...$inputs);
    }

    public static function input(string $type, string $name, string $value = ''): Html
    {
        return Html::of('input')->with(['type' => $type, 'name' => $name, 'value' => $value]);
    }

    /** A checkbox or a radio button inside its label. */
    public static function option(string $type, string $name, string $value, bool $isOn, Html|string $label): Html
    {
        return Html::of('label', self::input($type, $name, $value)->with(['checked' => $isOn]), ' ', $label);
    }

    /** @param array<array-key, string> $labels By value. */
    public static function select(string $name, array $labels, string $current): Html
    {
        $options = [];
        foreach ($labels as $value => $label) {
            $options[] = Html::of('option', $label)->with(['value' => $value, 'selected' => "$value" === $current]);
        }
        return Html::of('select', ...$options)->with(['name' => $name]);
    }

    public static function field(string $label, Html $control): Html
    {
        return Html::of('label.repute-field', Html::of('span', $label), $control);
    }

    /** Fields side by side, as far as there is room. */
    public static function row(?Html ...$fields): Html
    {
        return Html::of('div.repute-row', ...$fields);
    }
}
