<?php

declare(strict_types=1);

namespace Repute\Guard;

use Repute\Settings\Settings;
use RuntimeException;
use WP_Error;

/** What a screen needs to help the owner put the guard in place. The plugin edits no server configuration. */
final class Setup
{
    public function __construct(
        private readonly Files $files,
        private readonly Publisher $publisher,
        private readonly Settings $settings,
    ) {
    }

    /**
     * Empty until the loader exists: a directive that names a missing file takes the whole site down.
     *
     * @return array<string, array{place: string, text: string}> By server: where the text goes, and the text.
     */
    public function directives(): array
    {
        if (!$this->files->has('loader')) {
            return [];
        }
        $loader = $this->files->folder->file('loader');
        $warning = __('Repute guard. Remove the next line before moving the site or deleting that file.', 'repute');
        $ini = "; $warning\nauto_prepend_file = \"$loader\"";
        return [
            'user_ini' => [
                'place' => __('PHP-FPM or CGI: .user.ini beside index.php. It can take five minutes.', 'repute'),
                'text' => $ini,
            ],
            'apache' => [
                'place' => __('Apache with the PHP module: .htaccess beside index.php.', 'repute'),
                'text' => "# $warning\n<IfModule mod_php.c>\nphp_value auto_prepend_file \"$loader\"\n</IfModule>",
            ],
            'php_ini' => ['place' => __('php.ini, if it serves this site alone.', 'repute'), 'text' => $ini],
            'nginx' => [
                'place' => __('nginx: the PHP location, if its PHP-FPM pool serves this site alone.', 'repute'),
                'text' => "# $warning\nfastcgi_param PHP_VALUE \"auto_prepend_file=$loader\";",
            ],
        ];
    }

    /** Whether the guard was loaded ahead of the current request. */
    public function isLoaded(): bool
    {
        return class_exists('ReputeGuard\Guard', false);
    }

    /**
     * Rewrites the guard's files, then sends the site a request that only the guard can answer.
     *
     * @return string|null What is wrong, as plain text; null if the guard runs.
     */
    public function prove(): ?string
    {
        if (!$this->settings->bool('guard_enabled')) {
            return __('The guard is switched off.', 'repute');
        }
        try {
            $this->publisher->publish();
        } catch (RuntimeException $error) {
            return $error->getMessage();
        }
        $challenge = bin2hex(random_bytes(16));
        $answer = wp_remote_post(network_home_url('/index.php'), [
            'body' => [Guard::PROBE => $challenge],
            'timeout' => 10,
            'sslverify' => apply_filters('https_local_ssl_verify', false),
        ]);
        if ($answer instanceof WP_Error) {
            /* translators: %s: error message */
            return sprintf(__('The site cannot reach itself: %s', 'repute'), $answer->get_error_message());
        }
        return hash_equals(Guard::proof($challenge, Snapshot::secret()), wp_remote_retrieve_body($answer))
            ? null
            : __('PHP does not load the guard yet. Add the directive for your server.', 'repute');
    }
}
