<?php

declare(strict_types=1);

namespace ReputePro\Tor;

use Repute\Blocks\Blocklist;
use Repute\Blocks\Exemptions;
use Repute\Blocks\Kind;
use Repute\Clock;
use Repute\Hook;
use Repute\Http\Refusal;
use Repute\Http\Visitor;
use Repute\Net\Range;
use Repute\Settings\Settings;

/** Refuses logins from Tor exits. Using Tor is no attack, so no sensor hears of it and nothing is reported. */
final class LoginGate
{
    public function __construct(
        private readonly ExitList $exits,
        private readonly Visitor $visitor,
        private readonly Exemptions $exemptions,
        private readonly Blocklist $blocklist,
        private readonly Refusal $refusal,
        private readonly Settings $settings,
        private readonly Clock $clock,
    ) {
    }

    #[Hook('repute_login_attempted')]
    public function check(): void
    {
        $address = $this->visitor->address();
        $isExit = $address !== null && $this->exits->contains($address);
        if (!$isExit || $this->exemptions->covers($address) || $this->visitor->isEditor()) {
            return;
        }
        if ($this->settings->isEnforcing() && $this->settings->bool('auto_block')) {
            $until = $this->clock->now() + (int) ((float) apply_filters('repute_tor_block_hours', 24) * 3600);
            // Not its /64: the list names the machine, and says nothing of its neighbours.
            $this->blocklist->block(Range::of($address), Kind::Automatic, __('Tor exit', 'repute-pro'), $until);
        }
        $this->refusal->deny('tor');
    }
}
