<?php

declare(strict_types=1);

namespace Repute\Guard;

/**
 * The guard's files. Uses nothing of WordPress.
 *
 * nginx honours no .htaccess, so each data file is a PHP script that ends on its first line.
 */
final class Folder
{
    public const SEAL = "<?php exit; __halt_compiler(); ?>\n";

    public function __construct(public readonly string $path)
    {
    }

    /** The file of blocks that a bucket is kept in. There are 256, so one change rewrites little. */
    public static function shardOf(string $bucket): int
    {
        return crc32($bucket) & 0xff;
    }

    public function file(string $name): string
    {
        return "{$this->path}/$name.php";
    }

    /** Empty if there is no such file. */
    public function read(string $name): string
    {
        return (string) @file_get_contents($this->file($name));
    }

    public function readData(string $name): string
    {
        return substr($this->read($name), strlen(self::SEAL));
    }
}
