<?php

/** Prints the table of listeners that spares a built plugin's requests from loading every module. */

declare(strict_types=1);

require "$argv[1]/autoload.php";

$listeners = var_export(Repute\Hook::listeners(...Repute\Plugin::MODULES), true);
echo "<?php\n\n// Written by the build, from the #[Hook] attributes of Plugin::MODULES.\n\nreturn $listeners;\n";
