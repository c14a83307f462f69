<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Http\Visitor;
use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Reputation\Scores;
use Repute\Settings\Settings;

/** The addresses that automation never blocks or reports. */
final class Exemptions
{
    public function __construct(
        private readonly Whitelist $whitelist,
        private readonly Visitor $visitor,
        private readonly Settings $settings,
        private readonly OwnAddress $own,
        private readonly Scores $scores,
    ) {
    }

    public function covers(Address $address): bool
    {
        return $this->own->is($address)
            || Range::anyContains($this->settings->list('own_addresses'), $address)
            || $this->visitor->proxies()->trusts($address)
            || $this->whitelist->covers($address)
            || $this->scores->remembered($address)?->isWhitelisted === true;
    }
}
