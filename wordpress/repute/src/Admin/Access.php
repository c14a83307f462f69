<?php

declare(strict_types=1);

namespace Repute\Admin;

final class Access
{
    /** Blocks and settings hold for a whole network, so there they belong to its administrators. */
    public static function capability(): string
    {
        return is_multisite() ? 'manage_network_options' : 'manage_options';
    }

    /** Whether this is the admin of one site of a network, which may only read its own log. */
    public static function isSiteOfNetwork(): bool
    {
        return is_multisite() && !is_network_admin();
    }
}
