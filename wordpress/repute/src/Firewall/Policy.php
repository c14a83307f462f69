<?php

declare(strict_types=1);

namespace Repute\Firewall;

use Repute\Filtered;

/**
 * The rules and bypassed routes after their filters.
 *
 * @psalm-import-type Rule from Rules
 */
final class Policy
{
    /** @return array<string, Rule> */
    public static function rules(): array
    {
        if (!has_filter('repute_waf_rules')) {
            return Rules::bundled();
        }
        $isRule = static fn (mixed $rule): bool => is_array($rule)
            && is_string($rule['group'] ?? null)
            && is_string($rule['pattern'] ?? null)
            && is_array($rule['targets'] ?? null);
        /** @var array<string, Rule> */
        return array_filter((array) apply_filters('repute_waf_rules', Rules::bundled()), $isRule);
    }

    /** @return list<string> */
    public static function bypassRoutes(): array
    {
        return Filtered::strings('repute_waf_bypass_routes', []);
    }
}
