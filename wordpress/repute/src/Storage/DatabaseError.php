<?php

declare(strict_types=1);

namespace Repute\Storage;

use RuntimeException;

final class DatabaseError extends RuntimeException
{
}
