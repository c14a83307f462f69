<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Http\Visitor;
use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Settings\Settings;

/** The addresses that automation never blocks or reports. */
final class Exemptions
{
    public function __construct(
        private readonly Whitelist $whitelist,
        private readonly Visitor $visitor,
        private readonly Settings $settings,
    ) {
    }

    public function covers(Address $address): bool
    {
        return $address->isLoopback()
            || $address->equals(Address::parse($_SERVER['SERVER_ADDR'] ?? ''))
            || Range::anyContains($this->settings->list('own_addresses'), $address)
            || $this->visitor->proxies()->trusts($address)
            || $this->whitelist->covers($address);
    }
}
