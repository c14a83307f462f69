<?php

declare(strict_types=1);

namespace Repute\Admin\View;

use DateTimeZone;
use Repute\Html;

/** Stacked daily bars in plain markup, with the same numbers in a table for those who cannot see them. */
final class Chart
{
    /** @param array<string, array<string, int>> $series For each label, counts by UTC date, oldest first. */
    public function __construct(private readonly array $series)
    {
    }

    public function render(): Html
    {
        $days = [];
        foreach ($this->series as $label => $counts) {
            foreach ($counts as $day => $count) {
                $days[$day][$label] = $count;
            }
        }
        $highest = (int) max([0, ...array_values(array_map(array_sum(...), $days))]);
        if ($highest === 0) {
            return Html::of('p.repute-empty.is-tall', __('All quiet. Attacks will show here, day by day.', 'repute'));
        }
        $top = self::roundUp($highest);
        $bars = $rows = [];
        foreach ($days as $day => $counts) {
            /* translators: a day and its month, in the format of PHP's date() */
            $date = (string) wp_date(__('M j', 'repute'), (int) strtotime("$day UTC"), new DateTimeZone('UTC'));
            $bars[] = self::bar($date, $counts, $top);
            $rows[] = [$date, ...array_values(array_map(number_format_i18n(...), $counts))];
        }
        $tick = static fn (int $value): Html => Html::of('span', number_format_i18n($value));
        $plot = Html::of(
            count($days) > 7 ? 'div.repute-chart.is-dense' : 'div.repute-chart',
            Html::of('div.repute-scale', ...array_map($tick, [$top, intdiv($top, 2), 0])),
            Html::of('div.repute-bars', ...$bars),
        );
        $table = Ui::table([__('Day (UTC)', 'repute'), ...array_keys($this->series)], array_reverse($rows));
        return Html::join(
            $plot->with(['role' => 'img', 'aria-label' => __('Attacks by day. The numbers follow.', 'repute')]),
            $this->legend(),
            Html::of('details', Html::of('summary', __('Show the numbers', 'repute')), $table),
        );
    }

    /** @param array<string, int> $counts */
    private static function bar(string $date, array $counts, int $top): Html
    {
        $segments = [];
        $lines = [$date];
        foreach ($counts as $label => $count) {
            $height = sprintf('height: %.2F%%', 100 * $count / $top);
            $segments[] = Html::of('i.repute-series-' . count($segments))->with(['style' => $height]);
            $lines[] = "$label: " . number_format_i18n($count);
        }
        return Html::of('div', Html::of('span', $date), ...$segments)->with(['title' => implode("\n", $lines)]);
    }

    private function legend(): Html
    {
        $items = [];
        foreach ($this->series as $label => $counts) {
            $total = Html::of('b', number_format_i18n(array_sum($counts)));
            $items[] = Html::of('li', Html::of('i.repute-series-' . count($items)), "$label ", $total);
        }
        return Html::of('ul.repute-legend', ...$items);
    }

    /** To a round and even number, so that the middle line has a whole one too. */
    private static function roundUp(int $value): int
    {
        $step = 2 * (int) (10 ** max(0, strlen((string) intdiv($value, 4)) - 1));
        return (int) ceil($value / $step) * $step;
    }
}
