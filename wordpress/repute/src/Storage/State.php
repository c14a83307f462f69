<?php

declare(strict_types=1);

namespace Repute\Storage;

/** The few facts that page views need and that seldom change. They share one option, and so one query. */
final class State
{
    public function __construct(private readonly Options $options)
    {
    }

    /** @return array<array-key, mixed> */
    public function get(string $name): array
    {
        return (array) ($this->options->get('state')[$name] ?? []);
    }

    /** @return array<array-key, mixed> */
    public function fresh(string $name): array
    {
        return (array) ($this->options->fresh('state')[$name] ?? []);
    }

    /** @param array<array-key, mixed> $value */
    public function set(string $name, array $value): void
    {
        $this->options->set('state', [...$this->options->fresh('state'), $name => $value], autoload: true);
    }
}
