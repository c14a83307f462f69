<?php

declare(strict_types=1);

namespace ReputePro\Fleet;

use Repute\Settings\Schema;
use Repute\Settings\Setting;
use Repute\Settings\Settings;
use Repute\Settings\Type;

/** The settings as a fleet sees them: without secrets, and without those that only the site's owner may touch. */
final class RemoteSettings
{
    public function __construct(private readonly Schema $schema, private readonly Settings $settings)
    {
    }

    /** @return array<string, array<string, mixed>> */
    public function describe(): array
    {
        return array_map(static fn (Setting $setting): array => [
            'type' => $setting->type->value,
            'label' => $setting->label,
            'default' => $setting->default,
            'section' => $setting->section,
            'help' => $setting->help,
            ...($setting->type === Type::Integer ? ['min' => $setting->min, 'max' => $setting->max] : []),
            ...($setting->choices === [] ? [] : ['choices' => (object) $setting->choices]),
        ], $this->remote());
    }

    /** @return array<string, mixed> */
    public function values(): array
    {
        return array_map(fn (Setting $setting): mixed => $this->settings->get($setting->key), $this->remote());
    }

    /**
     * Stores all of the values, or none.
     *
     * @throws Refused
     */
    public function apply(mixed $values): void
    {
        if (!is_array($values) || ($values !== [] && array_is_list($values))) {
            throw new Refused(400, 'malformed', __('"values" must be an object of settings.', 'repute-pro'));
        }
        $local = array_keys(array_intersect_key(array_diff_key($this->schema->all(), $this->remote()), $values));
        $errors = $local === []
            ? $this->settings->update($values)
            : array_fill_keys($local, __('Can be changed only on the site itself.', 'repute-pro'));
        if ($errors !== []) {
            throw new Refused(400, 'invalid_values', __('Nothing was saved.', 'repute-pro'), $errors);
        }
    }

    /** @return array<string, Setting> */
    private function remote(): array
    {
        $isRemote = static fn (Setting $setting): bool => $setting->remote && $setting->type !== Type::Secret;
        return array_filter($this->schema->all(), $isRemote);
    }
}
