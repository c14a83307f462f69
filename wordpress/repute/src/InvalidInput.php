<?php

declare(strict_types=1);

namespace Repute;

use InvalidArgumentException;

/** Its message is translated, names the cause, and is plain text that still needs escaping. */
final class InvalidInput extends InvalidArgumentException
{
}
