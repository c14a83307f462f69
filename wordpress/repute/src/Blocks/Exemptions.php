<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Net\Address;
use Repute\Reputation\Scores;

/** The addresses that automation never blocks or reports. */
final class Exemptions
{
    public function __construct(
        private readonly OwnAddress $own,
        private readonly Whitelist $whitelist,
        private readonly Scores $scores,
    ) {
    }

    public function covers(Address $address): bool
    {
        return $this->own->is($address)
            || $this->whitelist->covers($address)
            || $this->scores->remembered($address)?->isWhitelisted === true;
    }
}
