<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Clock;
use Repute\Hook;
use Repute\TwoFactor\Methods\SentCodeMethod;
use WP_User;

/** The second factor's part in WordPress's export and erasure of personal data. */
final class Privacy
{
    private const ID = 'repute-2fa';

    public function __construct(
        private readonly Factors $factors,
        private readonly TrustedDevices $devices,
        private readonly StepUp $stepUp,
    ) {
    }

    /**
     * @param array<string, mixed> $exporters
     * @return array<string, mixed>
     */
    #[Hook('wp_privacy_personal_data_exporters')]
    public function addExporter(array $exporters): array
    {
        $exporter = ['exporter_friendly_name' => __('Second factor', 'repute'), 'callback' => $this->export(...)];
        return [...$exporters, self::ID => $exporter];
    }

    /**
     * @param array<string, mixed> $erasers
     * @return array<string, mixed>
     */
    #[Hook('wp_privacy_personal_data_erasers')]
    public function addEraser(array $erasers): array
    {
        $eraser = ['eraser_friendly_name' => __('Second factor', 'repute'), 'callback' => $this->erase(...)];
        return [...$erasers, self::ID => $eraser];
    }

    /** @return array<string, mixed> */
    private function export(string $email): array
    {
        $user = get_user_by('email', $email);
        $data = $user === false ? [] : $this->facts($user);
        $group = ['group_id' => self::ID, 'group_label' => __('Second factor', 'repute'), 'item_id' => self::ID];
        return ['data' => $data === [] ? [] : [[...$group, 'data' => $data]], 'done' => true];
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
            $facts[] = ['name' => $method->label(), 'value' => implode('; ', $items)];
        }
        foreach ($this->devices->of($user) as $device) {
            $value = "{$device->label}; {$device->address}; " . Clock::format($device->lastUsedAt) . ' UTC';
            $facts[] = ['name' => __('Trusted browser', 'repute'), 'value' => $value];
        }
        return $facts;
    }

    /**
     * The methods stay: a request is confirmed by mail alone, and must not strip an account's protection.
     *
     * @return array<string, mixed>
     */
    private function erase(string $email): array
    {
        $user = get_user_by('email', $email);
        $hadDevices = $user !== false && $this->devices->revoke($user->ID) > 0;
        $hadHistory = $user !== false && $this->stepUp->forget($user);
        $isRetained = $user !== false && $this->factors->protect($user);
        $message = __('The second factor stays until the user is deleted, or it is reset on their profile.', 'repute');
        return [
            'items_removed' => $hadDevices || $hadHistory,
            'items_retained' => $isRetained,
            'messages' => $isRetained ? [$message] : [],
            'done' => true,
        ];
    }
}
