<?php

declare(strict_types=1);

namespace Repute\Admin\View;

use Repute\Admin\Access;
use Repute\Admin\Url;
use Repute\Html;
use Repute\Net\Address;

/** The pieces that screens are laid out with. */
final class Ui
{
    public static function card(string $title, ?Html ...$content): Html
    {
        return Html::of('section.repute-card', Html::of('h2', $title), ...$content);
    }

    /** A card that stays closed until it is wanted. */
    public static function drawer(string $title, bool $isOpen, ?Html ...$content): Html
    {
        return Html::of('details.repute-drawer', Html::of('summary', $title), ...$content)->with(['open' => $isOpen]);
    }

    public static function columns(?Html ...$cards): Html
    {
        return Html::of('div.repute-columns', ...$cards);
    }

    public static function intro(Html|string|null ...$text): Html
    {
        return Html::of('p.repute-intro', ...$text);
    }

    public static function hint(Html|string|null ...$text): Html
    {
        return Html::of('p.description', ...$text);
    }

    public static function warning(Html|string|null ...$text): Html
    {
        return Html::of('div.notice.notice-warning.inline', Html::of('p', ...$text));
    }

    public static function buttons(?Html ...$buttons): Html
    {
        return Html::of('p.repute-buttons', ...$buttons);
    }

    /** @param string $classes Each with its dot. */
    public static function link(Html|string $label, string $url, string $classes = ''): Html
    {
        return Html::of("a$classes", $label)->with(['href' => $url]);
    }

    /** @param string $tone good, warning, bad or plain. */
    public static function badge(string $text, string $tone = 'plain'): Html
    {
        return Html::of("span.repute-badge.is-$tone", $text);
    }

    /** @param array<string, Html|string|int|null> $facts By label. Null leaves one out. */
    public static function facts(array $facts): Html
    {
        $rows = [];
        foreach ($facts as $label => $value) {
            $rows[] = $value === null ? null : Html::of('div', Html::of('dt', $label), Html::of('dd', $value));
        }
        return Html::of('dl.repute-facts', ...$rows);
    }

    /**
     * @param list<string> $headings
     * @param list<list<Html|string|int|null>> $rows
     */
    public static function table(array $headings, array $rows): Html
    {
        $heading = static fn (string $text): Html => Html::of('th', $text)->with(['scope' => 'col']);
        $cell = static fn (Html|string|int|null $content): Html => Html::of('td', $content);
        $body = [];
        foreach ($rows as $cells) {
            $body[] = Html::of('tr', ...array_map($cell, $cells));
        }
        $head = Html::of('thead', Html::of('tr', ...array_map($heading, $headings)));
        $table = Html::of('table.repute-table', $head, Html::of('tbody', ...$body));
        return Html::of('div.repute-scroll', $table)->with(['tabindex' => 0]);
    }

    /** @param array<array-key, string> $labels By the value of the query's field `tab`. */
    public static function tabs(array $labels, string $current): Html
    {
        $tabs = [];
        foreach ($labels as $id => $label) {
            $isCurrent = (string) $id === $current;
            $url = Url::here(['tab' => $id]);
            $tabs[] = self::link($label, $url, $isCurrent ? '.nav-tab.nav-tab-active' : '.nav-tab')
                ->with(['aria-current' => $isCurrent ? 'page' : null]);
        }
        return Html::of('nav.nav-tab-wrapper', ...$tabs)->with(['aria-label' => __('Sections', 'repute')]);
    }

    /** Links to its look-up where there is one. */
    public static function address(string $address): Html
    {
        $text = Html::of('span.repute-address', $address);
        return Address::parse($address) === null || Access::isSiteOfNetwork()
            ? $text
            : self::link($text, Url::action('look_up', ['address' => $address], 'repute-lookup'));
    }
}
