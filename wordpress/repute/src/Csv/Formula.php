<?php

declare(strict_types=1);

namespace Repute\Csv;

/** Spreadsheets run a cell that starts like a formula. An apostrophe before it makes it text. */
final class Formula
{
    private const START = '\'*\s*[=+\-@]';

    public static function disarm(string $cell): string
    {
        return preg_match('/^' . self::START . '/', $cell) === 1 ? "'$cell" : $cell;
    }

    /** Undoes `disarm()`. */
    public static function restore(string $cell): string
    {
        return preg_match("/^'" . self::START . '/', $cell) === 1 ? substr($cell, 1) : $cell;
    }
}
