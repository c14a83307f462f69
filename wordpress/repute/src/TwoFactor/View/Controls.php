<?php

declare(strict_types=1);

namespace Repute\TwoFactor\View;

use Repute\Html;

/** Each control names its form, because on the profile page it stands inside WordPress's own. */
final class Controls
{
    public const FORM = 'repute-2fa-form';

    /** The one button that submits the answer. Enter presses it, so it comes before all others. */
    public static function primary(string $label, string ...$command): Html
    {
        return self::submit('button.button.button-primary', $label, $command)->with(['formnovalidate' => false]);
    }

    public static function button(string $label, string ...$command): Html
    {
        return self::submit('button.button', $label, $command);
    }

    public static function link(string $label, string ...$command): Html
    {
        return self::submit('button.button-link', $label, $command);
    }

    /** A link that asks before it acts. */
    public static function destructive(string $label, string $question, string ...$command): Html
    {
        return self::submit('button.button-link.button-link-delete', $label, $command)
            ->with(['data-confirm' => $question]);
    }

    public static function row(?Html ...$buttons): Html
    {
        return Html::of('p.repute-2fa-buttons', ...$buttons);
    }

    public static function hidden(string $name, string $value = ''): Html
    {
        return self::input($name)->with(['type' => 'hidden', 'value' => $value]);
    }

    /** @param array<string, string|int|bool|null> $attributes */
    public static function text(string $name, string $label, array $attributes): Html
    {
        $defaults = ['type' => 'text', 'id' => $name, 'class' => 'input', 'autofocus' => true, 'spellcheck' => 'false'];
        return Html::of(
            'p.repute-2fa-field',
            Html::of('label', $label)->with(['for' => $name]),
            self::input($name)->with([...$defaults, ...$attributes]),
        );
    }

    public static function checkbox(string $name, string $label, bool $isChecked): Html
    {
        $box = self::input($name)->with(['type' => 'checkbox', 'value' => '1', 'checked' => $isChecked]);
        return Html::of('p', Html::of('label', $box, " $label"));
    }

    private static function input(string $name): Html
    {
        return Html::of('input')->with(['name' => $name, 'form' => self::FORM]);
    }

    /** @param array<array-key, string> $command */
    private static function submit(string $selector, string $label, array $command): Html
    {
        return Html::of($selector, $label)->with([
            'type' => 'submit',
            'form' => self::FORM,
            'name' => Command::FIELD,
            'value' => implode(':', $command),
            'formnovalidate' => true,
        ]);
    }
}
