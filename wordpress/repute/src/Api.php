<?php

declare(strict_types=1);

namespace Repute;

use LogicException;
use ReflectionClass;
use ReflectionMethod;
use ReflectionNamedType;
use ReflectionParameter;

/**
 * Builds services and connects modules to WordPress. Add-ons receive it with `repute_loaded`.
 *
 * @psalm-import-type Listener from Hook
 */
final class Api
{
    /** @var array<class-string, object> */
    private array $services;

    public function __construct()
    {
        $this->services = [self::class => $this];
    }

    /**
     * The one instance of a class, built on first use from the types of its constructor's parameters.
     *
     * @template T of object
     * @param class-string<T> $class
     * @return T
     */
    public function get(string $class): object
    {
        /** @var T */
        return $this->services[$class] ??= $this->build($class);
    }

    /**
     * Adds the methods marked with #[Hook] to their hooks. A module is built when the first one fires.
     *
     * @param class-string ...$modules
     */
    public function register(string ...$modules): void
    {
        $this->connect(Hook::listeners(...$modules));
    }

    /**
     * @internal
     * @param list<Listener> $listeners
     */
    public function connect(array $listeners): void
    {
        foreach ($listeners as [$hook, $priority, $module, $method, $arity]) {
            add_filter($hook, function (mixed ...$arguments) use ($module, $method): mixed {
                // Through reflection, arguments are converted as for any other callback of WordPress.
                $listener = new ReflectionMethod($module, $method);
                return $listener->invokeArgs($listener->isStatic() ? null : $this->get($module), $arguments);
            }, $priority, $arity);
        }
    }

    /** @param class-string $class */
    private function build(string $class): object
    {
        $reflection = new ReflectionClass($class);
        $parameters = $reflection->getConstructor()?->getParameters() ?? [];
        return $reflection->newInstance(...array_map($this->dependency(...), $parameters));
    }

    private function dependency(ReflectionParameter $parameter): object
    {
        $type = $parameter->getType();
        $class = $type instanceof ReflectionNamedType ? $type->getName() : '';
        if (!class_exists($class)) {
            throw new LogicException("The constructor parameter \${$parameter->name} is not a service.");
        }
        return $this->get($class);
    }
}
