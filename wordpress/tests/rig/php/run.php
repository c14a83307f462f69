<?php

/**
 * Runs a piece of PHP for the harness. The request names a file that the harness wrote into the
 * site's private folder, so whoever can only reach the port can run nothing.
 */

declare(strict_types=1);

$rigTask = dirname($_SERVER['DOCUMENT_ROOT']) . '/task-' . basename($_GET['task']);
['bare' => $rigIsBare, 'arguments' => $args] = json_decode(file_get_contents("$rigTask.json"), true);
$_GET = $_REQUEST = [];
if (!$rigIsBare) {
    require $_SERVER['DOCUMENT_ROOT'] . '/wp-load.php';
    require_once ABSPATH . 'wp-admin/includes/admin.php';
}
$rigResult = require "$rigTask.php";
echo "\n--result--", json_encode($rigResult, JSON_THROW_ON_ERROR | JSON_INVALID_UTF8_SUBSTITUTE);
