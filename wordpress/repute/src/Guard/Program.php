<?php

declare(strict_types=1);

namespace Repute\Guard;

/** The PHP that the guard's folder holds. */
final class Program
{
    /** The guard and all that it uses. */
    private const SOURCES = [
        'Net/Address', 'Net/Range', 'Net/Proxies', 'Http/Path', 'Http/Origin', 'Http/RestRoute',
        'Firewall/Request', 'Firewall/Hit', 'Firewall/Matcher', 'Guard/Folder', 'Guard/Spool', 'Guard/Guard',
    ];

    private const LOADER_HEAD = <<<'PHP'
        <?php
        // Written by the Repute plugin. While auto_prepend_file names this file, deleting it breaks the site.

        if (is_file(__DIR__ . '/previous.php')) {
            include_once __DIR__ . '/previous.php';
        }

        PHP;

    private const LOADER_BODY = <<<'PHP'

        // Whatever goes wrong in the guard, the request goes on, and sees no output or warning of it.
        (static function (): void {
            set_error_handler(static fn (): bool => true);
            ob_start();
            try {
                $guard = include_once __DIR__ . '/guard.php';
                ob_clean();
                if ($guard instanceof Closure) {
                    $guard(__DIR__);
                }
            } catch (Throwable) {
            }
            ob_end_clean();
            restore_error_handler();
        })();

        PHP;

    /** The file that `auto_prepend_file` names. Disarmed, it only passes on to the one named there before. */
    public static function loader(bool $isArmed): string
    {
        return self::LOADER_HEAD . ($isArmed ? self::LOADER_BODY : '');
    }

    public static function previous(string $file): string
    {
        $path = var_export($file, true);
        return "<?php\n\nif (stream_resolve_include_path($path) !== false) {\n    include_once $path;\n}\n";
    }

    /**
     * The plugin's own classes, copied into a namespace of their own. So the guard runs the engine's very
     * matcher, yet goes on while an update replaces the plugin's folder, and never clashes with it.
     */
    public static function guard(): string
    {
        $classes = '';
        foreach (self::SOURCES as $name) {
            $source = (string) file_get_contents(dirname(__DIR__) . "/$name.php");
            $classes .= (string) preg_replace('/^(<\?php|declare\(.*|namespace .*|use .*)\R+/m', '', $source) . "\n";
        }
        return <<<PHP
            <?php
            // Written by the Repute plugin, which replaces any change.

            declare(strict_types=1);

            namespace ReputeGuard;

            use Closure;
            use Stringable;

            if (!class_exists(Guard::class, false)) {
            $classes}

            return Guard::run(...);

            PHP;
    }
}
