<?php

declare(strict_types=1);

namespace Repute\Firewall;

use Repute\Http\Origin;
use Repute\Net\Address;
use Repute\Sensors\Dispatcher;
use Repute\Sensors\Event;
use Repute\Sensors\Signal;

/** Counts firewall hits against their sender, whether the engine or the guard met them. */
final class Strikes
{
    public function __construct(private readonly Dispatcher $dispatcher)
    {
    }

    public function count(Address $address, Hit $hit, string $userAgent, Origin $origin, int $times = 1): void
    {
        $group = Group::tryFrom($hit->group);
        // A reader may search for, or write about, the very code that they found on their own hacked site.
        $mayBeQuoted = in_array($hit->target, ['query', 'body'], true)
            && ($origin === Origin::OwnPage || str_ends_with($hit->path, '/wp-comments-post.php'));
        $this->dispatcher->count(new Signal(
            Event::FirewallHit,
            $address,
            $hit->details(),
            $times,
            threshold: $group?->isUnambiguous() === true && !$mayBeQuoted ? 1 : null,
            categories: $group?->categories() ?? [],
            userAgent: $userAgent,
            origin: $origin,
        ));
    }
}
