<?php

/** Installs WordPress into an empty database, with an account for each common role. */

declare(strict_types=1);

['network' => $isNetwork, 'password' => $rigPassword] = $args;

define('WP_INSTALLING', true);
require $_SERVER['DOCUMENT_ROOT'] . '/wp-load.php';
require_once ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Test site', 'admin', 'admin@example.org', true, '', $rigPassword);
update_option('siteurl', "http://{$_SERVER['HTTP_HOST']}");
update_option('home', "http://{$_SERVER['HTTP_HOST']}");
update_option('permalink_structure', '/%postname%/');
delete_option('rewrite_rules');
foreach (['editor', 'subscriber'] as $role) {
    $account = ['user_login' => $role, 'user_pass' => $rigPassword, 'user_email' => "$role@example.org"];
    wp_insert_user([...$account, 'role' => $role]);
}

if ($isNetwork) {
    foreach ($wpdb->tables('ms_global') as $table => $prefixed) {
        $wpdb->$table = $prefixed;
    }
    install_network();
    populate_network(1, $_SERVER['HTTP_HOST'], 'admin@example.org', 'Test network');
}
