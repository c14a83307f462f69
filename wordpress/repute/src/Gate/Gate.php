<?php

declare(strict_types=1);

namespace Repute\Gate;

use Repute\Api;
use Repute\Blocks\Lookup;
use Repute\Firewall\Decoys;
use Repute\Firewall\Engine;
use Repute\Hook;
use Repute\Http\Visitor;
use Repute\Settings\Settings;

/**
 * The checks of every request but cron and the command line, in their order: block, decoys, firewall,
 * crawler claim. A clean request builds nothing of what it takes to refuse one.
 */
final class Gate
{
    public function __construct(
        private readonly Visitor $visitor,
        private readonly Settings $settings,
        private readonly Lookup $blocks,
        private readonly Engine $engine,
        private readonly Api $api,
    ) {
    }

    /** The earliest moment at which a theme's filters and the translations are in place. */
    #[Hook('init', PHP_INT_MIN + 1)]
    public function check(): void
    {
        $address = wp_doing_cron() ? null : $this->visitor->address();
        if ($address === null) {
            return;
        }
        $block = $this->blocks->find($address);
        if ($block !== null) {
            $this->responses()->toBlock($block, $address);
        }
        if ($this->settings->bool('decoy_hit_enabled') && Decoys::isRequested()) {
            $this->responses()->toDecoy();
        }
        $hit = $this->settings->bool('firewall_enabled') ? $this->engine->inspect() : null;
        if ($hit !== null) {
            $this->responses()->toAttack($hit);
        }
        if ($this->settings->bool('fake_bot_block')) {
            $this->responses()->toCrawlerClaim($address);
        }
    }

    #[Hook('xmlrpc_call', 0)]
    public function checkCall(): void
    {
        $hit = $this->engine->inspectCall();
        if ($hit !== null) {
            $this->responses()->toAttack($hit);
        }
    }

    /** Other plugins' methods need not fire `xmlrpc_call`, so they are checked before they start. */
    #[Hook('xmlrpc_methods', PHP_INT_MAX)]
    public function checkForeignMethods(mixed $methods): mixed
    {
        $checked = fn (callable $method): array => [function (mixed $arguments) use ($method): mixed {
            $this->checkCall();
            return $method($arguments);
        }, '__invoke'];
        // Core's own are named "this:…", which is not callable.
        return is_array($methods) && $this->engine->inspectCall() !== null
            ? array_map(static fn (mixed $it): mixed => is_callable($it) ? $checked($it) : $it, $methods)
            : $methods;
    }

    private function responses(): Responses
    {
        return $this->api->get(Responses::class);
    }
}
