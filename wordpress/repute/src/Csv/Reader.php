<?php

declare(strict_types=1);

namespace Repute\Csv;

use Closure;
use Repute\InvalidInput;

/** Splits a file into records, in the encodings and with the separators that spreadsheets save. */
final class Reader
{
    private const SEPARATORS = [',', ';', "\t", '|'];

    private readonly string $text;

    /** @throws InvalidInput */
    public function __construct(string $bytes)
    {
        $this->text = (string) preg_replace(['/^\x{FEFF}|\x1a$/u', '/\r\n?/'], ['', "\n"], self::decode($bytes));
    }

    /**
     * The separator is the one that first gives a record that the caller recognises.
     *
     * @param Closure(list<string>): bool $isKnown
     * @return array<int, list<string>|null> By the number of the line on which each starts, without
     *     comments and empty lines. Null is a line with a stray quotation mark.
     */
    public function records(Closure $isKnown, int $limit): array
    {
        $best = ['rank' => [PHP_INT_MAX, 0], 'separator' => ','];
        foreach (self::SEPARATORS as $separator) {
            foreach ($this->split($separator, 50) as $line => $cells) {
                if ($cells !== null && $isKnown($cells)) {
                    $rank = [$line, -count($cells)];
                    $best = $rank < $best['rank'] ? ['rank' => $rank, 'separator' => $separator] : $best;
                    break;
                }
            }
        }
        return $this->split($best['separator'], $limit);
    }

    /**
     * PHP's own reader lets an unclosed quotation mark swallow the rest of the file, and tells no line numbers.
     *
     * @return array<int, list<string>|null>
     */
    private function split(string $separator, int $limit): array
    {
        $end = preg_quote($separator, '/');
        $cell = "(?: *\"(?:[^\"]++|\"\")*+\" *|(?! *\")[^$end\\n]*+)";
        $pattern = "/\\G(?:[ \\t]*(?:#|; )[^\\n]*+|($cell(?:$end$cell)*+)|([^\\n]*+))(?:\\n|\\z)/";
        $records = $match = [];
        $line = 1;
        $offset = 0;
        while ($offset < strlen($this->text) && count($records) < $limit) {
            if (preg_match($pattern, $this->text, $match, 0, $offset) !== 1) {
                /* translators: %d: number of a line */
                throw new InvalidInput(sprintf(__('Line %d is too long to read.', 'repute'), $line));
            }
            $cells = array_map(self::tidy(...), array_values(str_getcsv($match[1] ?? '', $separator, '"', '')));
            if (isset($match[2]) || implode('', $cells) !== '') {
                $records[$line] = isset($match[2]) ? null : $cells;
            }
            $line += substr_count($match[0], "\n");
            $offset += strlen($match[0]);
        }
        return $records;
    }

    private static function tidy(?string $cell): string
    {
        return Formula::restore((string) preg_replace('/^[\s\x{A0}\x{200B}]+|[\s\x{A0}\x{200B}]+$/u', '', "$cell"));
    }

    private static function decode(string $bytes): string
    {
        $encoding = match (true) {
            preg_match('/^(\xff\xfe|[^\0]\0[^\0]\0)/', $bytes) === 1 => 'UTF-16LE',
            preg_match('/^(\xfe\xff|\0[^\0]\0[^\0])/', $bytes) === 1 => 'UTF-16BE',
            preg_match('//u', $bytes) === 1 => 'UTF-8',
            default => 'Windows-1252',
        };
        $text = match (true) {
            $encoding === 'UTF-8' => $bytes,
            function_exists('mb_convert_encoding') => mb_convert_encoding($bytes, 'UTF-8', $encoding),
            // It reports a byte that it cannot convert with a notice as well as with false.
            default => function_exists('iconv') ? @iconv($encoding, 'UTF-8', $bytes) : false,
        };
        return is_string($text) && !str_contains($text, "\0")
            ? $text
            : throw new InvalidInput(__('This is not a text file. Save it as "CSV UTF-8".', 'repute'));
    }
}
