<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

final class Origins
{
    /** @return list<string> The site's origins, as a browser writes them. */
    public static function own(): array
    {
        $origin = static fn (string $url): string => (string) preg_replace(
            ['~^(\w+://[^/]+).*~s', '~^(https://.+):443$~', '~^(http://.+):80$~'],
            '$1',
            strtolower($url),
        );
        return array_values(array_unique(array_map($origin, [home_url(), site_url(), admin_url()])));
    }
}
