<?php

declare(strict_types=1);

namespace Repute\Guard;

use RuntimeException;

/** Writes the guard's folder, which lies outside the plugin's so that no update or removal takes it away. */
final class Files
{
    public readonly Folder $folder;

    public function __construct()
    {
        $this->folder = new Folder((string) constant('WP_CONTENT_DIR') . '/repute-guard');
    }

    public function has(string $name): bool
    {
        return is_file($this->folder->file($name));
    }

    /**
     * Writes beside the file and renames, so that no request ever reads half of it.
     *
     * @throws RuntimeException
     */
    public function write(string $name, string $content): void
    {
        if ($this->folder->read($name) === $content) {
            return;
        }
        $file = $this->folder->file($name);
        $draft = $this->folder->file("$name-draft");
        $isWritten = wp_mkdir_p($this->folder->path)
            && @file_put_contents($draft, $content) === strlen($content)
            && @rename($draft, $file);
        if (!$isWritten) {
            /* translators: %s: path of a file */
            throw new RuntimeException(sprintf(__('The guard cannot write %s.', 'repute'), $file));
        }
        if (function_exists('opcache_invalidate')) {
            @opcache_invalidate($file, true);
        }
    }

    public function delete(string $name): void
    {
        if ($this->has($name)) {
            wp_delete_file($this->folder->file($name));
        }
    }

    /** Deletes all but what a directive may still lead to. The data goes first, which stops the guard at once. */
    public function clear(): void
    {
        $this->delete('data');
        $files = glob($this->folder->file('*'));
        foreach ($files === false ? [] : $files as $file) {
            if (!in_array(basename($file, '.php'), ['loader', 'previous', 'index'], true)) {
                $this->delete(basename($file, '.php'));
            }
        }
    }
}
