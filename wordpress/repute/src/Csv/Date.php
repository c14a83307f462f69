<?php

declare(strict_types=1);

namespace Repute\Csv;

use DateTimeZone;
use Repute\InvalidInput;
use Repute\Storage\Text;

/** Reads the dates that can mean only one thing. Without a zone they are UTC. */
final class Date
{
    private const DAY = '(?:(?<y>\d{4})[-\/.](?<m>\d\d?)[-\/.](?<d>\d\d?)|(?<d>\d\d?)\.(?<m>\d\d?)\.(?<y>\d{4}))';
    private const TIME = '(?:[T ] *(?<time>\d\d?:\d\d(?::\d\d)?)(?:\.\d+)?'
        . '(?<rest>(?: ?[AP]M)? ?(?:Z|UTC|[+-][\d:]{2,5})?))?';

    /**
     * @return int|null Null for no end.
     * @throws InvalidInput
     */
    public static function parse(string $text): ?int
    {
        if (in_array(strtolower($text), ['', 'never', 'permanent'], true)) {
            return null;
        }
        $part = [];
        $time = preg_match('/^' . self::DAY . self::TIME . '$/DJi', $text, $part) === 1
            && checkdate((int) $part['m'], (int) $part['d'], (int) $part['y'])
            ? date_create_immutable(
                "{$part['y']}-{$part['m']}-{$part['d']} " . ($part['time'] ?? '') . ($part['rest'] ?? ''),
                new DateTimeZone('UTC'),
            )
            : false;
        return $time !== false ? $time->getTimestamp() : throw new InvalidInput(sprintf(
            /* translators: %s: the value given */
            __('"%s" is not a clear date. Write it as 2030-12-31 or 2030-12-31 18:00.', 'repute'),
            Text::clean($text, 60),
        ));
    }
}
