<?php

declare(strict_types=1);

namespace Repute;

/** Applies a filter and keeps only what has the promised type, since any code may have answered. */
final class Filtered
{
    /**
     * @param list<string> $defaults
     * @return list<non-empty-string>
     */
    public static function strings(string $filter, array $defaults): array
    {
        $isText = static fn (mixed $item): bool => is_string($item) && $item !== '';
        /** @var list<non-empty-string> */
        return array_values(array_filter((array) apply_filters($filter, $defaults), $isText));
    }

    /**
     * @template T of object
     * @param class-string<T> $class
     * @param list<T> $defaults
     * @return list<T>
     */
    public static function objects(string $filter, string $class, array $defaults = []): array
    {
        $isInstance = static fn (mixed $item): bool => $item instanceof $class;
        /** @var list<T> */
        return array_values(array_filter((array) apply_filters($filter, $defaults), $isInstance));
    }

    /**
     * @param array<string, string> $defaults
     * @return array<string, string>
     */
    public static function labels(string $filter, array $defaults, mixed ...$arguments): array
    {
        /** @var array<string, string> */
        return array_filter((array) apply_filters($filter, $defaults, ...$arguments), is_string(...));
    }
}
