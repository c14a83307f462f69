<?php

declare(strict_types=1);

namespace Repute;

/** What the plugin and its add-ons offer, for screens that show what is switched on. */
final class Features
{
    /** @return array<string, string> Labels, by the key of the setting that switches the feature. */
    public function all(): array
    {
        return Filtered::labels('repute_features', [
            'auto_block' => __('Automatic blocks', 'repute'),
            'firewall_enabled' => __('Firewall', 'repute'),
            'guard_enabled' => __('Guard before WordPress', 'repute'),
            'form_proof_enabled' => __('Form check', 'repute'),
            '2fa_enabled' => __('Second factor', 'repute'),
            'hide_login_enabled' => __('Hidden login', 'repute'),
        ]);
    }
}
