<?php

/** A must-use plugin with the functions that tests use in their pieces of PHP. */

declare(strict_types=1);

namespace Repute;

/** PHP prefers this to the global function in the plugin's top namespace, where its clock is. */
function time(): int
{
    $file = dirname(ABSPATH) . '/clock';
    return \time() + (is_file($file) ? (int) file_get_contents($file) : 0);
}

function record(string $name, mixed ...$values): void
{
    $line = json_encode($values, JSON_INVALID_UTF8_SUBSTITUTE) . "\n";
    file_put_contents(dirname(ABSPATH) . "/$name.jsonl", $line, FILE_APPEND | LOCK_EX);
}

function service(string $class): object
{
    return Plugin::api()->get($class);
}

function address(string $text): ?Net\Address
{
    return Net\Address::parse($text);
}

function cidr(string $text): ?Net\Range
{
    return Net\Range::parse($text);
}
