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
