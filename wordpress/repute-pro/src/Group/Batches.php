<?php

declare(strict_types=1);

namespace ReputePro\Group;

use Closure;
use Repute\Storage\Database;

/** Works through a long list without a commit for each row, and without meeting PHP's time limit. */
final class Batches
{
    /** Few enough that a visitor who needs one of the locked rows hardly waits. */
    private const SIZE = 100;

    public function __construct(private readonly Database $database)
    {
    }

    /**
     * @template T
     * @param array<array-key, T> $items
     * @param Closure(T): mixed $work
     */
    public function each(array $items, Closure $work): void
    {
        foreach (array_chunk($items, self::SIZE) as $batch) {
            // Restarts the timer. Where a host forbids that, the next sync goes on from the last whole batch.
            if (function_exists('set_time_limit')) {
                set_time_limit((int) ini_get('max_execution_time'));
            }
            $this->database->transaction(static function () use ($batch, $work): void {
                foreach ($batch as $item) {
                    $work($item);
                }
            });
        }
    }
}
