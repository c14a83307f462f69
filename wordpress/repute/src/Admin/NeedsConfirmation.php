<?php

declare(strict_types=1);

namespace Repute\Admin;

use RuntimeException;

/** Stops an action until it comes again with the field `confirmed`. The message says what is at stake. */
final class NeedsConfirmation extends RuntimeException
{
}
