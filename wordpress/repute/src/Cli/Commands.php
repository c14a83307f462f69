<?php

declare(strict_types=1);

namespace Repute\Cli;

use Closure;
use Repute\Hook;
use Repute\InvalidInput;

/** Hands the operations to WP-CLI, which checks each call against its synopsis. */
final class Commands
{
    public function __construct(private readonly Operations $operations)
    {
    }

    #[Hook('init')]
    public function register(): void
    {
        $do = $this->operations;
        $hours = '[--hours=<hours>]';
        self::add('status', '', 'Shows the mode, the counts and the health checks.', $do->status(...));
        self::add('block', "<address> [--reason=<text>] $hours", 'Blocks an address or range.', $do->block(...));
        self::add('unblock', '<address>', 'Lifts a block.', $do->unblock(...));
        self::add('whitelist add', "<address> [--note=<text>] $hours", 'Adds an entry.', $do->addToWhitelist(...));
        self::add('whitelist remove', '<address>', 'Removes an entry.', $do->removeFromWhitelist(...));
        self::add('settings list', '', 'Shows all settings.', $do->listSettings(...));
        self::add('settings get', '<key>', 'Shows one setting.', $do->getSetting(...));
        self::add('settings set', '<key> <value>', 'Changes one setting.', $do->setSetting(...));
        self::add('queue run', '', 'Sends the reports that are due.', $do->runQueue(...));
    }

    /**
     * Adds `wp repute $name`.
     *
     * @param Closure $operation Takes the arguments in order and the options by name, and gives the text
     *     to print. InvalidInput ends the command with its message and status 1.
     */
    public static function add(string $name, string $synopsis, string $summary, Closure $operation): void
    {
        $run = static function (array $arguments, array $options) use ($operation): void {
            try {
                self::call('line', $operation(...[...$arguments, ...array_map(self::option(...), $options)]));
            } catch (InvalidInput $error) {
                self::call('error', $error->getMessage());
            }
        };
        $help = array_filter(['shortdesc' => $summary, 'synopsis' => $synopsis]);
        self::call('add_command', "repute $name", $run, $help);
    }

    /** WP-CLI gives `true` for an option without a value. */
    private static function option(mixed $value): string
    {
        return is_string($value) ? $value : throw new InvalidInput(__('Write an option as --name=value.', 'repute'));
    }

    /** By name, since the class exists only under WP-CLI. */
    private static function call(string $method, mixed ...$arguments): void
    {
        $function = "WP_CLI::$method";
        if (is_callable($function)) {
            $function(...$arguments);
        }
    }
}
