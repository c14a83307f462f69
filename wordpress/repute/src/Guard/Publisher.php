<?php

declare(strict_types=1);

namespace Repute\Guard;

use Repute\Settings\Settings;
use Repute\Storage\Database;
use RuntimeException;

/** Brings the guard's files in line with the database. One process at a time does so. */
final class Publisher
{
    private const LOCK_WAIT = 30;

    public function __construct(
        private readonly Files $files,
        private readonly Snapshot $snapshot,
        private readonly Settings $settings,
        private readonly Database $database,
    ) {
    }

    /**
     * @param list<int>|null $shards The files of blocks that changed; null for all.
     * @throws RuntimeException If a file cannot be written.
     */
    public function publish(?array $shards = null): void
    {
        $this->database->locked('guard', self::LOCK_WAIT, function () use ($shards): void {
            // Another request may have changed them since this one began.
            $this->settings->reload();
            try {
                $this->settings->bool('guard_enabled') ? $this->arm($shards) : $this->disarm();
            } catch (RuntimeException $error) {
                // A guard with old data would go on refusing those who were let in since.
                $this->files->delete('data');
                throw $error;
            }
        });
    }

    public function disarm(): void
    {
        if ($this->files->has('loader')) {
            $this->files->clear();
            $this->files->write('loader', Program::loader(isArmed: false));
        }
    }

    /** @param list<int>|null $shards */
    private function arm(?array $shards): void
    {
        $shards = $shards === null || !$this->files->has('data') ? range(0, 255) : $shards;
        foreach ($shards === [] ? [] : $this->snapshot->blocks($shards) as $shard => $lines) {
            $name = "blocks-$shard";
            $lines === '' ? $this->files->delete($name) : $this->files->write($name, Folder::SEAL . $lines);
        }
        $previous = PHP_SAPI === 'cli' ? '' : (string) ini_get('auto_prepend_file');
        if ($previous !== '' && realpath($previous) !== realpath($this->files->folder->file('loader'))) {
            $this->files->write('previous', Program::previous($previous));
        }
        $this->files->write('index', Folder::SEAL);
        $this->files->write('guard', Program::guard());
        $this->files->write('loader', Program::loader(isArmed: true));
        $this->files->write('data', $this->snapshot->data());
    }
}
