<?php

declare(strict_types=1);

namespace Repute\Settings;

use Repute\Filtered;

/** Every setting and section. It holds translated text, so page views never build it. */
final class Schema
{
    /** @return array<string, string> Titles by id, in the order to show them. */
    public function sections(): array
    {
        return Filtered::labels('repute_settings_sections', [
            'general' => __('General', 'repute'),
            'community' => __('Community', 'repute'),
            'blocking' => __('Blocking', 'repute'),
            'login' => __('Login', 'repute'),
            '2fa' => __('Second factor', 'repute'),
            'sensors' => __('Sensors', 'repute'),
            'firewall' => __('Firewall', 'repute'),
            'forms' => __('Forms', 'repute'),
            'privacy' => __('Privacy and data', 'repute'),
        ]);
    }

    /** @return array<string, Setting> By key. */
    public function all(): array
    {
        $settings = Filtered::objects('repute_settings', Setting::class, [
            ...Sections\General::settings(),
            ...Sections\Community::settings(),
            ...Sections\Blocking::settings(),
            ...Sections\Sensors::settings(),
            ...Sections\Login::settings(),
            ...Sections\TwoFactor::settings(),
            ...Sections\Firewall::settings(),
            ...Sections\Forms::settings(),
            ...Sections\Privacy::settings(),
        ]);
        return array_column($settings, null, 'key');
    }

    /** @return array<string, Setting> */
    public function inSection(string $section): array
    {
        return array_filter($this->all(), static fn (Setting $setting): bool => $setting->section === $section);
    }

    /**
     * @param array<string, string> $errors As `Settings::update()` gives them.
     * @return list<string> Each behind the label of its setting.
     */
    public function describe(array $errors): array
    {
        $labels = array_column($this->all(), 'label', 'key');
        $line = static fn (string $key, string $error): string => ($labels[$key] ?? $key) . ": $error";
        return array_map($line, array_keys($errors), $errors);
    }
}
