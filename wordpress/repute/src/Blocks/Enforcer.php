<?php

declare(strict_types=1);

namespace Repute\Blocks;

use Repute\Hook;
use Repute\Http\Refusal;
use Repute\Http\Visitor;

/** Turns blocked addresses away, on every entry point but cron and the command line. */
final class Enforcer
{
    public function __construct(
        private readonly Visitor $visitor,
        private readonly Blocklist $blocklist,
        private readonly Refusal $refusal,
    ) {
    }

    #[Hook('init', PHP_INT_MIN + 1)]
    public function enforce(): void
    {
        $address = wp_doing_cron() ? null : $this->visitor->address();
        $block = $address === null ? null : $this->blocklist->find($address);
        // Whoever shares an address with an attacker must still be able to reach the screen that unblocks it.
        if ($block !== null && ($block->kind === Kind::Manual || !$this->visitor->isEditor())) {
            $this->refusal->deny($block->kind === Kind::Reputation ? 'reputation' : 'ip_block');
        }
    }
}
