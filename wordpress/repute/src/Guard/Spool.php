<?php

declare(strict_types=1);

namespace Repute\Guard;

/** What the guard refused, until WordPress takes it into the log. Uses nothing of WordPress. */
final class Spool
{
    /** Past this size requests are still refused, but no longer recorded. */
    private const LIMIT = 1024 * 1024;

    public function __construct(private readonly Folder $folder)
    {
    }

    /** @param array<string, mixed> $record */
    public function append(array $record): void
    {
        $file = $this->open();
        if ($file === null) {
            return;
        }
        fseek($file, 0, SEEK_END);
        $size = (int) ftell($file);
        if ($size < self::LIMIT) {
            $record['id'] = bin2hex(random_bytes(8));
            $line = (string) json_encode($record, JSON_INVALID_UTF8_SUBSTITUTE | JSON_HEX_TAG);
            fwrite($file, ($size === 0 ? Folder::SEAL : '') . "$line\n");
        }
        fclose($file);
    }

    /** @return list<array<array-key, mixed>> Oldest first. Each has an `id` that no other record ever has. */
    public function read(): array
    {
        $file = $this->open();
        if ($file === null) {
            return [];
        }
        $records = self::records($file);
        fclose($file);
        return $records;
    }

    /** Empties the spool, unless it has gained a record since `read()` gave that many. */
    public function clear(int $count): bool
    {
        $file = $this->open();
        if ($file === null) {
            return false;
        }
        $isCleared = count(self::records($file)) === $count && ftruncate($file, 0);
        fclose($file);
        return $isCleared;
    }

    /**
     * @param resource $file
     * @return list<array<array-key, mixed>>
     */
    private static function records(mixed $file): array
    {
        $lines = explode("\n", (string) stream_get_contents($file));
        $records = array_map(static fn (string $line): mixed => json_decode($line, true), $lines);
        return array_values(array_filter($records, is_array(...)));
    }

    /** @return resource|null */
    private function open(): mixed
    {
        $file = @fopen($this->folder->file('spool'), 'c+');
        return $file !== false && flock($file, LOCK_EX) ? $file : null;
    }
}
