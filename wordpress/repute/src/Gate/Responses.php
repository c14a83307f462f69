<?php

declare(strict_types=1);

namespace Repute\Gate;

use Repute\Blocks\Block;
use Repute\Blocks\Kind;
use Repute\Blocks\OwnAddress;
use Repute\Blocks\Whitelist;
use Repute\Crawlers\Standing;
use Repute\Crawlers\Verifier;
use Repute\Firewall\Hit;
use Repute\Firewall\Strikes;
use Repute\Http\Path;
use Repute\Http\Refusal;
use Repute\Http\Visitor;
use Repute\Net\Address;
use Repute\Sensors\Dispatcher;
use Repute\Sensors\Event;
use Repute\Stats\Metric;
use Repute\Stats\Stats;

/** What follows when a check of the gate finds something. */
final class Responses
{
    public function __construct(
        private readonly Visitor $visitor,
        private readonly Refusal $refusal,
        private readonly Dispatcher $dispatcher,
        private readonly Strikes $strikes,
        private readonly Verifier $crawlers,
        private readonly Whitelist $whitelist,
        private readonly Stats $stats,
        private readonly OwnAddress $own,
    ) {
    }

    /**
     * An editor who shares an address with an attacker must still reach the screen that unblocks it,
     * and a server that shares a /64 with one must still reach itself.
     */
    public function toBlock(Block $block, Address $address): void
    {
        if ($block->kind === Kind::Manual || !($this->visitor->isEditor() || $this->own->is($address))) {
            $this->refusal->deny($block->kind->context());
        }
    }

    public function toDecoy(): void
    {
        $details = ['path' => Path::current()];
        $this->dispatcher->countVisitor(Event::DecoyHit, $details);
        $this->refusal->deny('decoy', $details);
    }

    public function toAttack(Hit $hit): void
    {
        $address = $this->visitor->address();
        if ($address !== null && !$this->whitelist->covers($address)) {
            $this->stats->add(Metric::FirewallHits);
            $this->strikes->count($address, $hit, $this->visitor->userAgent());
            $this->refusal->deny('waf', $hit->details());
        }
    }

    public function toCrawlerClaim(Address $address): void
    {
        $isWatched = $this->dispatcher->isOn(Event::FakeBot);
        if ($isWatched && $this->crawlers->verify($address, $this->visitor->userAgent()) === Standing::Fake) {
            $this->dispatcher->countVisitor(Event::FakeBot);
            $this->refusal->deny('fake_bot');
        }
    }
}
