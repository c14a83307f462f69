<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Login;

use Repute\Hook;
use Repute\Plugin;
use Repute\Settings\Settings;

/**
 * WordPress's recovery mode opens with a mailed link, and then stops loading any plugin in which a fatal
 * error occurs. With this one paused, the mailbox alone would reset the password and log in.
 */
final class RecoveryMode
{
    public function __construct(private readonly Settings $settings)
    {
    }

    #[Hook('pre_update_option')]
    public function stayLoaded(mixed $value, string $option): mixed
    {
        $isPauseList = str_ends_with($option, '_paused_extensions') && is_array($value);
        if (!$isPauseList || !$this->settings->bool('2fa_enabled')) {
            return $value;
        }
        $others = array_diff_key((array) ($value['plugin'] ?? []), [basename(dirname(Plugin::file())) => true]);
        return array_filter([...$value, 'plugin' => $others]);
    }
}
