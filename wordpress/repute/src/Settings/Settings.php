<?php

declare(strict_types=1);

namespace Repute\Settings;

use OutOfBoundsException;
use Repute\InvalidInput;
use Repute\Storage\Options;

/**
 * The values of the settings, shared by all sites of a network. The stored option holds defaults too,
 * so that reading needs no schema.
 *
 * @psalm-import-type Value from Setting
 */
final class Settings
{
    /** @var array<string, Value>|null */
    private ?array $values = null;

    public function __construct(private readonly Options $options)
    {
    }

    /** @return Value */
    public function get(string $key): bool|int|string|array
    {
        if (!isset($this->stored()[$key])) {
            $this->storeDefaults();
        }
        return $this->stored()[$key] ?? throw new OutOfBoundsException("There is no setting '$key'.");
    }

    public function bool(string $key): bool
    {
        return $this->get($key) === true;
    }

    public function int(string $key): int
    {
        $value = $this->get($key);
        return is_int($value) ? $value : 0;
    }

    public function string(string $key): string
    {
        $value = $this->get($key);
        return is_string($value) ? $value : '';
    }

    /** @return list<string> */
    public function list(string $key): array
    {
        $value = $this->get($key);
        return is_array($value) ? $value : [];
    }

    /** A switch that a constant in wp-config.php can override, for an owner who cannot reach the screen. */
    public function isOn(string $key, string $unless): bool
    {
        return $this->bool($key) && !(defined($unless) && wp_validate_boolean(constant($unless)));
    }

    /** In report-only mode everything is detected and logged, and nobody is refused. */
    public function isEnforcing(): bool
    {
        return !$this->bool('report_only');
    }

    public function isCommunity(): bool
    {
        return $this->string('mode') === 'community';
    }

    /**
     * Stores all of the given values, or none.
     *
     * @param array<array-key, mixed> $input By key; other settings stay as they are.
     * @return array<string, string> What is wrong, by key. Empty on success.
     */
    public function update(array $input): array
    {
        $schema = (new Schema())->all();
        $this->storeDefaults();
        $old = $this->stored();
        $given = $errors = [];
        foreach (array_keys($input) as $key) {
            try {
                $setting = $schema[$key] ?? throw new InvalidInput(__('There is no such setting.', 'repute'));
                $given[$setting->key] = $setting->parse($input[$key]);
            } catch (InvalidInput $error) {
                $errors[(string) $key] = $error->getMessage();
            }
        }
        $new = self::merge($old, $given);
        $errors = $errors === [] ? self::conflicts($new) : $errors;
        if ($errors === [] && $new !== $old) {
            $this->store($new);
            $this->announce($old, $new);
        }
        return $errors;
    }

    /** Sees what other requests have stored since this one began. */
    public function reload(): void
    {
        $this->options->fresh('settings');
        $this->values = null;
    }

    public function storeDefaults(): void
    {
        /** @var array<string, Value> $stored */
        $stored = $this->options->fresh('settings');
        $this->store($stored + array_map(static fn (Setting $setting) => $setting->default, (new Schema())->all()));
    }

    /**
     * A newly chosen level sets its four settings, except those changed along with it.
     *
     * @param array<string, Value> $old
     * @param array<string, Value> $given
     * @return array<string, Value>
     */
    private static function merge(array $old, array $given): array
    {
        $differs = static fn (mixed $value, string $key): bool => $value !== $old[$key];
        $changed = array_filter($given, $differs, ARRAY_FILTER_USE_BOTH);
        $level = $changed['protection_level'] ?? null;
        $new = [...$old, ...(is_string($level) ? Level::tryFrom($level)?->values() ?? [] : []), ...$changed];
        return [...$new, 'protection_level' => Level::matching($new)->value ?? Level::CUSTOM];
    }

    /**
     * @param array<string, Value> $values
     * @return array<string, string>
     */
    private static function conflicts(array $values): array
    {
        $errors = [];
        if ($values['mode'] === 'community' && ($values['service_url'] === '' || $values['api_key'] === '')) {
            $errors['mode'] = __('Community mode needs a server address and a key.', 'repute');
        }
        if ($values['hide_login_enabled'] === true && $values['hide_login_slug'] === '') {
            $errors['hide_login_slug'] = __('Choose a login address before hiding the usual one.', 'repute');
        }
        return $errors;
    }

    /**
     * @param array<string, Value> $old
     * @param array<string, Value> $new
     */
    private function announce(array $old, array $new): void
    {
        $changed = array_filter(array_keys($new), static fn (string $key): bool => $new[$key] !== $old[$key]);
        do_action('repute_settings_changed', array_values($changed), $old, $new);
        if ($new['mode'] !== $old['mode']) {
            do_action('repute_mode_changed', $old['mode'], $new['mode']);
        }
    }

    /** @return array<string, Value> */
    private function stored(): array
    {
        /** @var array<string, Value> $values */
        $values = $this->values ?? $this->options->get('settings');
        return $this->values = $values;
    }

    /** @param array<string, Value> $values */
    private function store(array $values): void
    {
        $this->values = $values;
        $this->options->set('settings', $values, autoload: true);
    }
}
