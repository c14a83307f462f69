<?php

/** Empties, saves or restores a site's database. The saved copy is a second database. */

declare(strict_types=1);

['action' => $action, 'database' => $live, 'socket' => $socket] = $args;
$saved = "{$live}_saved";
$connection = new mysqli('localhost', 'root', '', '', 0, $socket);
$connection->query("SET sql_mode = ''");
$tables = static fn (string $name): array => array_column($connection->query("SHOW TABLES IN $name")->fetch_all(), 0);

if ($action === 'empty') {
    foreach ([$live, $saved] as $name) {
        $connection->query("DROP DATABASE IF EXISTS $name");
        $connection->query("CREATE DATABASE $name");
    }
    return;
}

[$from, $to] = $action === 'save' ? [$live, $saved] : [$saved, $live];
foreach (array_diff($tables($to), $tables($from)) as $table) {
    $connection->query("DROP TABLE $to.$table");
}
foreach (array_diff($tables($from), $tables($to)) as $table) {
    $connection->query("CREATE TABLE $to.$table LIKE $from.$table");
}
$connection->begin_transaction();
foreach ($tables($from) as $table) {
    $connection->query("DELETE FROM $to.$table");
    $connection->query("INSERT INTO $to.$table SELECT * FROM $from.$table");
}
$connection->commit();
