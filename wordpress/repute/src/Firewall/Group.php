<?php

declare(strict_types=1);

namespace Repute\Firewall;

/** The kinds of attack that the rules know. */
enum Group: string
{
    case Sql = 'sql_injection';
    case Script = 'script_injection';
    case Traversal = 'traversal';
    case FileProbe = 'file_probe';
    case Command = 'command_injection';
    case Php = 'php_injection';
    case Scanner = 'scanner';
    case Rest = 'rest_abuse';

    /** Whether one hit is proof enough. Real searches and comments can look like SQL or script. */
    public function isUnambiguous(): bool
    {
        return !in_array($this, [self::Sql, self::Script, self::Rest], true);
    }

    /** @return list<int> The server's threat categories. */
    public function categories(): array
    {
        return match ($this) {
            self::Sql => [21, 16],
            self::Script, self::Command, self::Php => [21, 44],
            default => [21],
        };
    }

    public function label(): string
    {
        return match ($this) {
            self::Sql => __('SQL injection', 'repute'),
            self::Script => __('Script injection', 'repute'),
            self::Traversal => __('Path traversal', 'repute'),
            self::FileProbe => __('File probes', 'repute'),
            self::Command => __('Command injection', 'repute'),
            self::Php => __('PHP injection', 'repute'),
            self::Scanner => __('Scanners', 'repute'),
            self::Rest => __('REST abuse', 'repute'),
        };
    }
}
