<?php

declare(strict_types=1);

namespace Repute\Reputation;

use Repute\Blocks\Blocklist;
use Repute\Blocks\Exemptions;
use Repute\Blocks\Kind;
use Repute\Clock;
use Repute\Filtered;
use Repute\Forms\Markup;
use Repute\Hook;
use Repute\Http\Refusal;
use Repute\Http\Visitor;
use Repute\Net\Address;
use Repute\Settings\Settings;
use Repute\Stats\Metric;
use Repute\Stats\Stats;

/**
 * Refuses addresses that the community knows, before a password or a form is looked at. No sensor
 * hears of it, so the score is never reported back to where it came from.
 */
final class Screening
{
    private bool $isDone = false;

    public function __construct(
        private readonly Settings $settings,
        private readonly Visitor $visitor,
        private readonly Exemptions $exemptions,
        private readonly Scores $scores,
        private readonly Blocklist $blocklist,
        private readonly Refusal $refusal,
        private readonly Stats $stats,
        private readonly Clock $clock,
    ) {
    }

    /** Core also runs this filter with no name, merely to show the form. */
    #[Hook('authenticate', PHP_INT_MIN)]
    public function checkLogin(mixed $user, mixed $name = ''): mixed
    {
        if ($name !== '' && $name !== null) {
            $this->checkBeforePassword();
        }
        return $user;
    }

    /** An application password on REST passes through no `authenticate`. */
    #[Hook('rest_api_init', 0)]
    public function checkRestLogin(): void
    {
        if (defined('REST_REQUEST') && isset($_SERVER['PHP_AUTH_USER'])) {
            $this->checkBeforePassword();
        }
    }

    public function checkForm(string $surface): void
    {
        if (in_array($surface, Filtered::strings('repute_reputation_form_surfaces', Markup::BUILT_IN), true)) {
            $this->check($surface);
        }
    }

    private function checkBeforePassword(): void
    {
        do_action('repute_login_attempted');
        $this->check('login');
    }

    private function check(string $surface): void
    {
        $address = $this->isDone ? null : $this->visitor->address();
        $this->isDone = true;
        $isOn = $this->settings->isCommunity() && $this->settings->bool('reputation_enabled');
        if (!$isOn || $address === null || $this->exemptions->covers($address) || $this->visitor->isEditor()) {
            return;
        }
        $score = $this->scores->of($address);
        if ($score !== null && $score->reaches($this->scores->threshold())) {
            $this->block($address, $score);
            $this->refusal->deny('reputation', ['surface' => $surface, 'confidence' => $score->confidence]);
        }
    }

    private function block(Address $address, Score $score): void
    {
        if (!$this->settings->isEnforcing()) {
            return;
        }
        $this->stats->add(Metric::ReputationBlocks);
        if ($this->settings->bool('auto_block')) {
            $until = $this->clock->now() + (int) ((float) apply_filters('repute_reputation_block_hours', 24) * 3600);
            $reason = "confidence {$score->confidence}";
            $this->blocklist->block($address->subscriber(), Kind::Reputation, $reason, $until);
        }
    }
}
