<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Clock;
use Repute\Storage\Database;

/**
 * Counters that start over when their window ends. A subject is usually `Address::subscriber()`, but
 * any short text will do, such as `user:7`.
 */
final class Attempts
{
    public function __construct(private readonly Database $database, private readonly Clock $clock)
    {
    }

    /** Counts and reads in one statement, so that parallel requests each get a total of their own. */
    public function add(string $subject, string $type, int $windowSeconds, int $weight = 1): int
    {
        $now = $this->clock->datetime();
        $end = $this->clock->datetime($windowSeconds);
        $this->database->execute(
            'INSERT INTO {attempts} (subject, attempt_type, hits, expires_at) VALUES (?, ?, LAST_INSERT_ID(?), ?)
             ON DUPLICATE KEY UPDATE
                hits = LAST_INSERT_ID(IF(expires_at > ?, hits, 0) + ?),
                expires_at = IF(expires_at > ?, expires_at, ?)',
            [$subject, $type, $weight, $end, $now, $weight, $now, $end],
        );
        return $this->database->lastInsertId();
    }

    /** True for the first caller in each window. */
    public function isFirst(string $subject, string $type, int $windowSeconds): bool
    {
        return $this->add($subject, $type, $windowSeconds) === 1;
    }

    public function get(string $subject, string $type): int
    {
        return $this->database->number(
            'SELECT hits FROM {attempts} WHERE subject = ? AND attempt_type = ? AND expires_at > ?',
            [$subject, $type, $this->clock->datetime()],
        );
    }

    /** 0 if the counter is not running. */
    public function secondsLeft(string $subject, string $type): int
    {
        $sql = 'SELECT expires_at FROM {attempts} WHERE subject = ? AND attempt_type = ?';
        return max(0, ($this->database->row($sql, [$subject, $type])?->time('expires_at') ?? 0) - $this->clock->now());
    }

    public function set(string $subject, string $type, int $hits, int $windowSeconds): void
    {
        $counter = ['hits' => $hits, 'expires_at' => $this->clock->datetime($windowSeconds)];
        $key = ['subject' => $subject, 'attempt_type' => $type];
        $this->database->insert('attempts', [...$key, ...$counter], array_keys($counter));
    }

    /** Without a type, all counters of the subject. */
    public function reset(string $subject, ?string $type = null): void
    {
        $this->database->execute(
            'DELETE FROM {attempts} WHERE subject = ? AND attempt_type = COALESCE(?, attempt_type)',
            [$subject, $type],
        );
    }

    public function purge(): void
    {
        $this->database->purge('attempts', 'expires_at <= ?', [$this->clock->datetime()]);
    }
}
