<?php

declare(strict_types=1);

namespace Repute\Shortcodes;

use Repute\Hook;
use Repute\Html;
use Repute\Plugin;
use Repute\Storage\Text;

/** Four shapes of one `<repute-banner>`. Its content is what feeds and browsers without scripts show. */
final class Shortcodes
{
    private const DEFAULT_TONES = [
        'badge' => 'protect',
        'stat' => 'trust',
        'banner' => 'community',
        'shield' => 'protect',
    ];

    /** A name, a hex code or a colour function. Nothing that could load a file. */
    private const COLOUR = '~^([a-z]{3,20}|#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})|(rgb|hsl)a?\([\d\s.,%/]{5,40}\))$~Di';

    public function __construct(private readonly Totals $totals)
    {
    }

    #[Hook('init')]
    public static function register(): void
    {
        foreach (array_keys(self::DEFAULT_TONES) as $variant) {
            add_shortcode("repute_$variant", static fn (mixed $given): string
                => Plugin::api()->get(self::class)->render($variant, array_filter((array) $given, is_string(...))));
        }
    }

    /** @param array<array-key, string> $given An attribute with an unknown value counts as absent. */
    private function render(string $variant, array $given): string
    {
        // The editor stores "&" as an entity.
        $text = static fn (string $name): ?string => isset($given[$name])
            ? Text::clean(html_entity_decode($given[$name], ENT_QUOTES | ENT_HTML5), 200)
            : null;
        $colour = static fn (string $name): ?string
            => preg_match(self::COLOUR, "{$text($name)}") === 1 ? $text($name) : null;
        $statistic = Statistic::tryFrom(strtolower("{$text('stat')}")) ?? Statistic::AttacksTotal;
        $tone = Tone::tryFrom(strtolower("{$text('tone')}")) ?? Tone::from(self::DEFAULT_TONES[$variant]);
        $count = $this->totals->of($statistic);
        $words = [
            'intro' => $text('intro') ?? $tone->intro(),
            'value' => html_entity_decode(number_format_i18n($count)),
            'label' => $text('label') ?? $statistic->label($count),
        ];
        wp_enqueue_script('repute-banner', plugins_url('assets/banner.js', Plugin::file()), [], Plugin::VERSION, true);
        $fallback = ($words['intro'] === '' ? '' : "{$words['intro']}: ") . "{$words['value']} {$words['label']}";
        return (string) Html::of('repute-banner', $fallback)->with([
            'variant' => $variant,
            'tone' => $tone->value,
            'stat' => $statistic->value,
            ...$words,
            'color' => $colour('color'),
            'background' => $colour('background'),
        ]);
    }
}
