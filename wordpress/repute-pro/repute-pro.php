<?php

/**
 * Plugin Name:       Repute Pro
 * Description:       Adds an audit log, group blocks, Tor blocking, a computation check and fleet management to Repute.
 * Version:           0.1.0
 * Requires at least: 6.1
 * Requires PHP:      8.1
 * Network:           true
 * License:           GPL-2.0-or-later
 * License URI:       https://www.gnu.org/licenses/gpl-2.0.html
 * Text Domain:       repute-pro
 * Domain Path:       /languages
 */

declare(strict_types=1);

if (!defined('ABSPATH')) {
    exit;
}

require_once __DIR__ . '/autoload.php';

add_action('init', ReputePro\AddOn::loadTranslations(...), PHP_INT_MIN, 0);
add_action('repute_loaded', ReputePro\AddOn::boot(...));
add_action('after_plugin_row_' . plugin_basename(__FILE__), ReputePro\AddOn::explainIdleness(...), accepted_args: 0);
register_activation_hook(__FILE__, ReputePro\AddOn::activate(...));
register_deactivation_hook(__FILE__, ReputePro\AddOn::deactivate(...));
