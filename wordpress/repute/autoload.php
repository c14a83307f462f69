<?php

declare(strict_types=1);

spl_autoload_register(static function (string $class): void {
    if (!str_starts_with($class, 'Repute\\') && $class !== 'Repute_Form_Proof') {
        return;
    }
    $file = __DIR__ . '/src/' . strtr(str_replace('Repute\\', '', $class), '\\', '/') . '.php';
    // Unlike is_file(), this is answered from PHP's path cache, without a system call.
    if (realpath($file) !== false) {
        require $file;
    }
});
