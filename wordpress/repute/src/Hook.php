<?php

declare(strict_types=1);

namespace Repute;

use Attribute;

/**
 * Marks a module's method as the listener of a WordPress action or filter. It receives as many
 * arguments as it declares. A static method runs without its module being built.
 */
#[Attribute(Attribute::TARGET_METHOD | Attribute::IS_REPEATABLE)]
final class Hook
{
    public function __construct(public readonly string $name, public readonly int $priority = 10)
    {
    }
}
