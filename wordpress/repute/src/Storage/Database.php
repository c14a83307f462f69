<?php

declare(strict_types=1);

namespace Repute\Storage;

use Closure;
use Throwable;
use wpdb;

/**
 * WordPress's connection, with typed rows. In SQL, `{name}` is one of the plugin's tables and `?` is
 * the next value; a list expands for `IN (?)`. Values never become part of the SQL in any other way.
 *
 * A failed read gives no rows, so that a damaged table locks nobody out. A failed write throws.
 *
 * @psalm-type Value = int|string|null|list<int|string>
 */
final class Database
{
    private const DELETE_CHUNK = 2000;

    private readonly wpdb $wpdb;

    public function __construct()
    {
        /** @var wpdb $connection */
        $connection = $GLOBALS['wpdb'];
        $this->wpdb = $connection;
    }

    public function table(string $name): string
    {
        return "{$this->wpdb->base_prefix}repute_{$name}";
    }

    /**
     * @param list<Value> $values
     * @return list<Row>
     */
    public function rows(string $sql, array $values = []): array
    {
        /** @var list<array<string, ?string>> $rows */
        $rows = $this->wpdb->get_results($this->bind($sql, $values), 'ARRAY_A') ?? [];
        return array_map(static fn (array $columns): Row => new Row($columns), $rows);
    }

    /** @param list<Value> $values */
    public function row(string $sql, array $values = []): ?Row
    {
        return $this->rows($sql, $values)[0] ?? null;
    }

    /** @param list<Value> $values */
    public function number(string $sql, array $values = []): int
    {
        return (int) $this->wpdb->get_var($this->bind($sql, $values));
    }

    /**
     * @param list<Value> $values
     * @return int The number of rows changed.
     * @throws DatabaseError
     */
    public function execute(string $sql, array $values = []): int
    {
        $changed = $this->wpdb->query($this->bind($sql, $values));
        return $changed === false ? throw new DatabaseError($this->wpdb->last_error) : (int) $changed;
    }

    /**
     * For bookkeeping that must not fail a visitor's request. WordPress logs the error.
     *
     * @param list<Value> $values
     */
    public function tryExecute(string $sql, array $values = []): void
    {
        $this->wpdb->query($this->bind($sql, $values));
    }

    /**
     * @param array<string, int|string|null> $columns
     * @param list<string> $overwrite The columns to set if a row with the same key exists.
     */
    public function insert(string $table, array $columns, array $overwrite = []): int
    {
        $names = implode(', ', array_keys($columns));
        $marks = implode(', ', array_fill(0, count($columns), '?'));
        $updates = implode(', ', array_map(static fn (string $name): string => "$name = VALUES($name)", $overwrite));
        $onDuplicate = $overwrite === [] ? '' : "ON DUPLICATE KEY UPDATE $updates";
        $this->execute("INSERT INTO {{$table}} ($names) VALUES ($marks) $onDuplicate", array_values($columns));
        return $this->lastInsertId();
    }

    public function lastInsertId(): int
    {
        return (int) $this->wpdb->insert_id;
    }

    /**
     * Deletes in chunks, so that no statement holds its locks for long.
     *
     * @param list<Value> $values
     */
    public function purge(string $table, string $condition, array $values = []): int
    {
        $total = 0;
        do {
            $deleted = $this->execute("DELETE FROM {{$table}} WHERE $condition LIMIT " . self::DELETE_CHUNK, $values);
            $total += $deleted;
        } while ($deleted === self::DELETE_CHUNK);
        return $total;
    }

    public function createTable(string $name, string $definition): void
    {
        $this->execute("CREATE TABLE IF NOT EXISTS {{$name}} ($definition) {$this->wpdb->get_charset_collate()}");
    }

    public function hasTable(string $name): bool
    {
        return $this->rows('SHOW TABLES LIKE ?', [$this->wpdb->esc_like($this->table($name))]) !== [];
    }

    /**
     * @template T
     * @param Closure(Row): T $read
     * @param list<string> $sortable Columns that the listing may sort by; the first is the default.
     * @return Page<T>
     */
    public function page(string $table, Where $where, Listing $listing, array $sortable, Closure $read): Page
    {
        $column = in_array($listing->orderBy, $sortable, true) ? $listing->orderBy : ($sortable[0] ?? 'id');
        $direction = $listing->descending ? 'DESC' : 'ASC';
        $rows = $this->rows(
            "SELECT * FROM {{$table}} WHERE {$where->sql} ORDER BY $column $direction, id $direction LIMIT ? OFFSET ?",
            [...$where->values, max(1, $listing->perPage), $listing->offset()],
        );
        $total = $this->number("SELECT COUNT(*) FROM {{$table}} WHERE {$where->sql}", $where->values);
        return new Page(array_map($read, $rows), $total);
    }

    /**
     * Runs the work while no other process of this installation holds the lock of that name.
     *
     * @param Closure(): void $work
     * @return bool False if the lock did not come free in time, and the work was not done.
     */
    public function locked(string $name, int $waitSeconds, Closure $work): bool
    {
        $lock = 'repute_' . md5((string) constant('DB_NAME') . $this->table($name));
        if ($this->number('SELECT GET_LOCK(?, ?)', [$lock, $waitSeconds]) !== 1) {
            return false;
        }
        try {
            $work();
        } finally {
            $this->number('SELECT RELEASE_LOCK(?)', [$lock]);
        }
        return true;
    }

    /**
     * Stores all that the work writes, or nothing.
     *
     * @param Closure(): void $work
     */
    public function transaction(Closure $work): void
    {
        $this->execute('START TRANSACTION');
        try {
            $work();
        } catch (Throwable $failure) {
            $this->tryExecute('ROLLBACK');
            throw $failure;
        }
        $this->execute('COMMIT');
    }

    /** @param list<Value> $values */
    private function bind(string $sql, array $values): string
    {
        $parts = explode('?', (string) preg_replace('/\{(\w+)\}/', $this->table('$1'), $sql));
        $bound = $parts[0];
        foreach (array_slice($parts, 1) as $index => $part) {
            $bound .= $this->literal($values[$index]) . $part;
        }
        return $bound;
    }

    /** @param Value $value */
    private function literal(int|string|array|null $value): string
    {
        return match (true) {
            $value === null, $value === [] => 'NULL',
            is_array($value) => implode(', ', array_map($this->literal(...), $value)),
            is_int($value) => (string) $value,
            default => "'{$this->wpdb->_real_escape($value)}'",
        };
    }
}
