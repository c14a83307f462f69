<?php

declare(strict_types=1);

namespace Repute\Storage;

/** Makes outside text fit to store: WordPress refuses a whole query over one invalid byte. */
final class Text
{
    /** Valid UTF-8 on one line, of at most that many characters. */
    public static function clean(string $text, int $length): string
    {
        $json = (string) json_encode(substr($text, 0, $length * 4), JSON_INVALID_UTF8_SUBSTITUTE);
        $valid = (string) json_decode($json);
        return mb_substr((string) preg_replace('/[\x00-\x1f\x7f]/', ' ', $valid), 0, $length);
    }
}
