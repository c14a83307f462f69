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
     * A server that shares a /64 with an attacker must still reach itself, an editor must still reach the
     * screen that unblocks, and one scanner behind an unnamed proxy must not close the site to all readers.
     */
    public function toBlock(Block $block, Address $address): void
    {
        $isManual = $block->kind === Kind::Manual;
        if (!$isManual && $this->own->is($address)) {
            return;
        }
        if (!$isManual && ($this->visitor->isEditor() || $this->visitor->proxies()->isUnnamed($address, $_SERVER))) {
            add_action('repute_login_attempted', fn () => $this->toLoginDuring($block), PHP_INT_MIN, 0);
        } else {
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
            $this->strikes->count($address, $hit, $this->visitor->userAgent(), $this->visitor->origin());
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

    /** Whoever is let past a block still gets no further guess at a password. */
    private function toLoginDuring(Block $block): void
    {
        // Beside a valid cookie, WordPress checks no Authorization header, such as that of a staging site.
        if (doing_filter('authenticate') || !$this->visitor->isEditor()) {
            $this->refusal->deny($block->kind->context());
        }
    }
}
