<?php

declare(strict_types=1);

namespace Repute\Storage;

use Repute\Filtered;

/** Brings tables up to date. It is asked on every request, since an update does not run activation. */
final class Migrator
{
    private const LOCK_WAIT = 10;

    public function __construct(private readonly Database $database, private readonly State $state)
    {
    }

    /** @return list<TableSet> */
    public function sets(): array
    {
        return Filtered::objects('repute_tables', TableSet::class, [CoreTables::set()]);
    }

    /** The version that the database has reached; 0 before the first step. */
    public function version(string $id = 'repute'): int
    {
        return (int) ($this->state->get("schema_$id")['version'] ?? 0);
    }

    /** @throws DatabaseError */
    public function migrate(): void
    {
        foreach ($this->sets() as $set) {
            if ($this->version($set->id) < $set->version()) {
                $this->database->locked('migration', self::LOCK_WAIT, fn () => $this->runSteps($set));
            }
        }
    }

    /** @return list<string> */
    public function missingTables(): array
    {
        $tables = array_merge(...array_map(static fn (TableSet $set): array => $set->tables, $this->sets()));
        return array_values(array_filter($tables, fn (string $table): bool => !$this->database->hasTable($table)));
    }

    /** Runs every step again, which restores a table that was lost. */
    public function repair(): void
    {
        foreach ($this->sets() as $set) {
            $this->state->set("schema_{$set->id}", []);
        }
        $this->migrate();
    }

    public function drop(TableSet $set): void
    {
        foreach ($set->tables as $table) {
            $this->database->execute("DROP TABLE IF EXISTS {{$table}}");
        }
        $this->state->set("schema_{$set->id}", []);
    }

    private function runSteps(TableSet $set): void
    {
        $reached = (int) ($this->state->fresh("schema_{$set->id}")['version'] ?? 0);
        $steps = $set->steps;
        ksort($steps);
        foreach ($steps as $version => $step) {
            if ($version > $reached) {
                $step($this->database);
                $this->state->set("schema_{$set->id}", ['version' => $version]);
            }
        }
    }
}
