<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Clock;
use Repute\Privacy\Source;
use Repute\TwoFactor\Methods\SentCodeMethod;
use WP_User;

/** The second factor's part in WordPress's export and erasure of personal data. */
final class Privacy extends Source
{
    public function __construct(
        private readonly Factors $factors,
        private readonly TrustedDevices $devices,
        private readonly StepUp $stepUp,
    ) {
    }

    protected function id(): string
    {
        return 'repute-2fa';
    }

    protected function title(): string
    {
        return __('Second factor', 'repute');
    }

    protected function export(string $email, int $page): array
    {
        $user = get_user_by('email', $email);
        return $user === false ? [] : array_filter([$user->ID => $this->facts($user)]);
    }

    /** The methods stay: a request is confirmed by mail alone, and must not strip an account's protection. */
    protected function erase(string $email): array
    {
        $user = get_user_by('email', $email);
        if ($user === false) {
            return self::erased(false);
        }
        $hadDevices = $this->devices->revoke($user->ID) > 0;
        $hadHistory = $this->stepUp->forget($user);
        $message = __('The second factor stays until the user is deleted, or it is reset on their profile.', 'repute');
        return self::erased($hadDevices || $hadHistory, $this->factors->protect($user) ? $message : null);
    }

    /** @return list<array{name: string, value: string}> */
    private function facts(WP_User $user): array
    {
        $facts = [];
        foreach ($this->factors->enrolled($user) as $method) {
            $record = $this->factors->record($user, $method);
            $items = $method instanceof SentCodeMethod
                ? [$method->destination($user, $record)]
                : $method->items($user, $record);
            $facts[] = self::field($method->label(), implode('; ', $items));
        }
        foreach ($this->devices->of($user) as $device) {
            $value = "{$device->label}; {$device->address}; " . Clock::format($device->lastUsedAt) . ' UTC';
            $facts[] = self::field(__('Trusted browser', 'repute'), $value);
        }
        return $facts;
    }
}
