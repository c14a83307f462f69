<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Settings\Settings;
use WP_User;

/** One session opens every site of a network, so a role on any of them counts. */
final class Roles
{
    /** The roles that one site of a network adds to the network's. */
    public const SITE_OPTION = 'repute_2fa_site_roles';

    public function __construct(private readonly Settings $settings)
    {
    }

    public function requireFactor(WP_User $user): bool
    {
        if (is_multisite() && is_super_admin($user->ID)) {
            return true;
        }
        foreach (self::bySite($user) as $site => $roles) {
            $added = is_multisite() ? (array) get_blog_option($site, self::SITE_OPTION, []) : [];
            if (array_intersect($roles, [...$this->settings->list('2fa_roles'), ...$added]) !== []) {
                return true;
            }
        }
        return false;
    }

    public function requireStepUp(WP_User $user): bool
    {
        $superAdmin = is_multisite() && is_super_admin($user->ID) ? ['administrator'] : [];
        $roles = array_merge($superAdmin, ...self::bySite($user));
        return array_intersect($roles, $this->settings->list('2fa_step_up_roles')) !== [];
    }

    /** @return array<int, list<string>> */
    private static function bySite(WP_User $user): array
    {
        $roles = [];
        foreach (array_keys(get_blogs_of_user($user->ID)) as $site) {
            $roles[(int) $site] = array_values((new WP_User($user->ID, '', (int) $site))->roles);
        }
        return $roles;
    }
}
