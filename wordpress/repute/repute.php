<?php

/**
 * Plugin Name:       Repute
 * Description:       Firewall, login protection, form check and second factor, with optional shared address reputation.
 * Version:           0.1.0
 * Requires at least: 6.1
 * Requires PHP:      8.1
 * Network:           true
 * License:           GPL-2.0-or-later
 * License URI:       https://www.gnu.org/licenses/gpl-2.0.html
 * Text Domain:       repute
 * Domain Path:       /languages
 */

declare(strict_types=1);

if (!defined('ABSPATH')) {
    exit;
}

require_once __DIR__ . '/autoload.php';

add_action('plugins_loaded', Repute\Plugin::boot(...), accepted_args: 0);
register_activation_hook(__FILE__, Repute\Plugin::activate(...));
register_deactivation_hook(__FILE__, Repute\Plugin::deactivate(...));
