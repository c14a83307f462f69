<?php

declare(strict_types=1);

namespace Repute;

use Attribute;
use ReflectionClass;

/**
 * Marks a module's method as the listener of a WordPress action or filter. It receives as many
 * arguments as it declares. A static method runs without its module being built.
 *
 * @psalm-type Listener = array{string, int, class-string, string, int}
 */
#[Attribute(Attribute::TARGET_METHOD | Attribute::IS_REPEATABLE)]
final class Hook
{
    public function __construct(public readonly string $name, public readonly int $priority = 10)
    {
    }

    /**
     * @param class-string ...$modules
     * @return list<Listener> Hook, priority, module, method and number of arguments.
     */
    public static function listeners(string ...$modules): array
    {
        $listeners = [];
        foreach ($modules as $module) {
            foreach ((new ReflectionClass($module))->getMethods() as $method) {
                foreach ($method->getAttributes(self::class) as $attribute) {
                    $hook = $attribute->newInstance();
                    $arity = $method->getNumberOfParameters();
                    $listeners[] = [$hook->name, $hook->priority, $module, $method->getName(), $arity];
                }
            }
        }
        return $listeners;
    }
}
