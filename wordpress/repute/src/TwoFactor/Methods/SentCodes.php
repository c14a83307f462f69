<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Methods;

use Closure;
use Repute\Clock;
use Repute\Sensors\Attempts;
use Repute\Settings\Settings;
use Repute\TwoFactor\Refused;
use Repute\TwoFactor\Store;
use WP_User;

/** Six-digit codes on their way to a user. A code is stored as a keyed hash that covers its destination. */
final class SentCodes
{
    private const GUESSES = 5;
    private const GAP_SECONDS = 60;
    private const WINDOW_SECONDS = 900;

    public function __construct(
        private readonly Store $store,
        private readonly Attempts $attempts,
        private readonly Settings $settings,
        private readonly Clock $clock,
    ) {
    }

    /**
     * A failed delivery leaves the last code valid.
     *
     * @param Closure(string, int): void $deliver Takes the code and its minutes, and throws if it fails.
     * @throws Refused
     */
    public function send(WP_User $user, string $channel, string $destination, Closure $deliver): void
    {
        $subject = "user:{$user->ID}";
        [$gap, $sends] = ["2fa_{$channel}_gap", "2fa_{$channel}_sends"];
        if (!$this->attempts->isFirst($subject, $gap, self::GAP_SECONDS)) {
            throw Refused::wait(__('A code was just sent.', 'repute'), $this->attempts->secondsLeft($subject, $gap));
        }
        $code = sprintf('%06d', random_int(0, 999_999));
        $minutes = $this->settings->int('2fa_code_minutes');
        try {
            if ($this->attempts->add($subject, $sends, self::WINDOW_SECONDS) > $this->settings->int($sends)) {
                $seconds = $this->attempts->secondsLeft($subject, $sends);
                throw Refused::wait(__('Too many codes were requested.', 'repute'), $seconds);
            }
            $deliver($code, $minutes);
        } catch (Refused $refusal) {
            $this->attempts->reset($subject, $gap);
            throw $refusal;
        }
        $this->store->exclusively($user, fn () => $this->store->set($user, "code_$channel", [
            'to' => wp_hash($destination),
            'hash' => wp_hash("{$user->ID} $destination $code"),
            'until' => $this->clock->now() + $minutes * 60,
        ]));
    }

    public function isWaiting(WP_User $user, string $channel, string $destination): bool
    {
        $sent = $this->store->get($user, "code_$channel");
        return ($sent['to'] ?? null) === wp_hash($destination)
            && (int) ($sent['until'] ?? 0) > $this->clock->now()
            && (int) ($sent['misses'] ?? 0) < self::GUESSES;
    }

    /** The caller holds the user's lock. */
    public function spend(WP_User $user, string $channel, string $destination, string $answer): bool
    {
        if (!$this->isWaiting($user, $channel, $destination)) {
            return false;
        }
        $sent = $this->store->get($user, "code_$channel");
        $code = (string) preg_replace('/\s/', '', $answer);
        if (!hash_equals((string) ($sent['hash'] ?? ''), wp_hash("{$user->ID} $destination $code"))) {
            $this->store->set($user, "code_$channel", [...$sent, 'misses' => (int) ($sent['misses'] ?? 0) + 1]);
            return false;
        }
        $this->store->set($user, "code_$channel", []);
        $this->attempts->reset("user:{$user->ID}", "2fa_{$channel}_gap");
        return true;
    }
}
