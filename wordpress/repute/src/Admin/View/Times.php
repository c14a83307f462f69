<?php

declare(strict_types=1);

namespace Repute\Admin\View;

use Repute\Clock;
use Repute\Html;

/** Moments as an administrator reads them: by their distance, with the date in the site's zone to hand. */
final class Times
{
    public function __construct(private readonly Clock $clock)
    {
    }

    public static function exact(int $time): string
    {
        return (string) wp_date((string) get_option('date_format') . ' ' . (string) get_option('time_format'), $time);
    }

    /** Null is never. */
    public function relative(?int $time): Html
    {
        if ($time === null) {
            return Html::join(__('Never', 'repute'));
        }
        $format = $time > $this->clock->now()
            /* translators: %s: a length of time, such as "5 minutes" */
            ? __('in %s', 'repute')
            /* translators: %s: a length of time, such as "5 minutes" */
            : __('%s ago', 'repute');
        $text = sprintf($format, human_time_diff($time, $this->clock->now()));
        return Html::of('time', $text)->with(['datetime' => gmdate('c', $time), 'title' => self::exact($time)]);
    }
}
