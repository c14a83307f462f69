<?php

declare(strict_types=1);

namespace Repute;

use Closure;

/** For text that someone other than the request's sender will read. */
final class Language
{
    /**
     * @template T
     * @param Closure(): T $write
     * @return T
     */
    public static function during(string $locale, Closure $write): mixed
    {
        // WordPress 6.1 lets the language of the admin or the login page win over a switch.
        $followSwitch = static fn (mixed $chosen): mixed => is_locale_switched() ? get_locale() : $chosen;
        add_filter('determine_locale', $followSwitch);
        $isSwitched = switch_to_locale($locale);
        try {
            return $write();
        } finally {
            if ($isSwitched) {
                restore_previous_locale();
            }
            remove_filter('determine_locale', $followSwitch);
        }
    }
}
