<?php

declare(strict_types=1);

namespace Repute\Lifecycle;

use Repute\Hook;
use Repute\Plugin;
use Repute\Settings\Settings;
use Repute\Storage\DatabaseError;
use Repute\Storage\Migrator;

final class Installer
{
    public function __construct(private readonly Migrator $migrator, private readonly Settings $settings)
    {
    }

    public function activate(): void
    {
        $this->migrator->repair();
        $this->settings->storeDefaults();
        do_action('repute_activated');
    }

    /** The first of our listeners on `init`, so that all others find their tables. */
    #[Hook('init', PHP_INT_MIN)]
    public function prepare(): void
    {
        load_plugin_textdomain('repute', false, basename(dirname(Plugin::file())) . '/languages');
        try {
            $this->migrator->migrate();
        } catch (DatabaseError $error) {
            // The site stays up, and the next request takes the step again.
            error_log("Repute could not update its tables: {$error->getMessage()}");
        }
    }
}
