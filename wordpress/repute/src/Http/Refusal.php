<?php

declare(strict_types=1);

namespace Repute\Http;

use Repute\Blocks\Whitelist;
use Repute\Log\Log;
use Repute\Log\Severity;
use Repute\Settings\Settings;

/** The one way to turn the current visitor away. It honours the whitelist and report-only mode. */
final class Refusal
{
    public function __construct(
        private readonly Visitor $visitor,
        private readonly Whitelist $whitelist,
        private readonly Settings $settings,
        private readonly Log $log,
        private readonly BlockPage $page,
    ) {
    }

    /** For those who refuse in a way of their own, as a form does with a message. */
    public function applies(): bool
    {
        $address = $this->visitor->address();
        return $this->settings->isEnforcing() && $address !== null && !$this->whitelist->covers($address);
    }

    /**
     * Ends the request with the block page, unless the visitor is to be let through after all.
     *
     * @param string $context ip_block, reputation, waf, decoy, fake_bot, hidden_login, tor, or an add-on's own.
     * @param array<string, int|string> $details
     * @param bool $asMissing Answer 404, as if nothing were there. No action announces that.
     */
    public function deny(string $context, array $details = [], bool $asMissing = false): void
    {
        $address = $this->visitor->address();
        if ($address === null || $this->whitelist->covers($address)) {
            return;
        }
        $isEnforcing = $this->settings->isEnforcing();
        $event = $isEnforcing ? 'access_denied' : 'would_deny';
        $reference = $this->log->add($event, $address, Severity::Medium, ['context' => $context, ...$details]);
        if (!$isEnforcing) {
            return;
        }
        if ($asMissing) {
            $this->page->sendMissing();
        }
        do_action('repute_access_denied', (string) $address, $context);
        $this->page->send($context, $reference);
    }
}
