<?php

declare(strict_types=1);

namespace Repute\Login;

use Repute\Api;
use Repute\Hook;
use Repute\Http\Caching;
use Repute\Http\Refusal;
use Repute\Sensors\Dispatcher;
use Repute\Sensors\Event;
use Repute\Settings\Settings;
use WP_User;

/** Serves the login page at the owner's address, and keeps that address from strangers. */
final class HiddenLogin
{
    /** Scripts in wp-admin that serve visitors, or that WordPress calls by itself after an update. */
    private const PUBLIC_ADMIN_SCRIPTS = ['admin-ajax.php', 'admin-post.php', 'upgrade.php'];

    private bool $hasShownPassword = false;

    public function __construct(
        private readonly LoginUrl $url,
        private readonly Settings $settings,
        private readonly Api $api,
    ) {
    }

    #[Hook('init', PHP_INT_MIN + 2)]
    public function route(): void
    {
        if (!$this->url->isHidden()) {
            return;
        }
        if ($this->url->isRequested()) {
            Caching::forbid();
            $GLOBALS['pagenow'] = LoginUrl::CORE_FILE;
            add_action('wp_loaded', self::serve(...), PHP_INT_MAX, 0);
        } elseif (self::isConcealedScript() && !$this->isInsider()) {
            $this->api->get(Dispatcher::class)->countVisitor(Event::HiddenLoginProbe);
            $asMissing = $this->settings->string('hide_login_response') === 'not_found';
            $this->api->get(Refusal::class)->deny('hidden_login', asMissing: $asMissing);
        }
    }

    #[Hook('site_url')]
    public function siteUrl(mixed $url, mixed $path = '', mixed $scheme = null, mixed $site = null): mixed
    {
        return $this->isCoreUrl($url) ? $this->url->hide($url, get_home_url((int) $site)) : $url;
    }

    #[Hook('network_site_url')]
    public function networkUrl(mixed $url): mixed
    {
        return is_multisite() && $this->isCoreUrl($url) ? $this->url->hide($url, network_home_url()) : $url;
    }

    /** Core sends strangers to the login page from many places. All of them now lead to the closed door. */
    #[Hook('wp_redirect', PHP_INT_MAX)]
    public function redirect(mixed $url): mixed
    {
        if (!is_string($url) || !$this->url->isHidden()) {
            return $url;
        }
        $isOwn = in_array(parse_url($url, PHP_URL_HOST), [null, parse_url(home_url(), PHP_URL_HOST)], true);
        return match (true) {
            !$isOwn => $url,
            $this->isInsider() => $this->url->hide($url, home_url()),
            default => $this->url->unhide($url),
        };
    }

    /** Core acts on this link before any plugin is loaded, and only in its own file. */
    #[Hook('recovery_mode_begin_url')]
    public function recoveryUrl(string $url): string
    {
        return $this->url->isHidden() ? $this->url->unhide($url) : $url;
    }

    /** Right after core has checked the password. A shop's form may go on to the login page for a second factor. */
    #[Hook('authenticate', 21)]
    public function notePassword(mixed $user): mixed
    {
        $this->hasShownPassword = $user instanceof WP_User;
        return $user;
    }

    /** @psalm-assert-if-true string $url */
    private function isCoreUrl(mixed $url): bool
    {
        return is_string($url) && str_contains($url, LoginUrl::CORE_FILE) && $this->url->isHidden();
    }

    private function isInsider(): bool
    {
        return $this->hasShownPassword
            || $this->url->isRequested()
            || wp_is_recovery_mode()
            || wp_validate_auth_cookie('', 'logged_in') !== false;
    }

    /** Judged by the file that runs, which no spelling of the path can change. */
    private static function isConcealedScript(): bool
    {
        $script = wp_normalize_path((string) realpath($_SERVER['SCRIPT_FILENAME']));
        $root = wp_normalize_path((string) realpath((string) constant('ABSPATH')));
        if ($script === "$root/" . LoginUrl::CORE_FILE) {
            // Either of these parameters overrides the action.
            return ($_REQUEST['action'] ?? '') !== 'postpass' || isset($_GET['key']) || isset($_GET['checkemail']);
        }
        return str_starts_with($script, "$root/wp-admin/")
            && !in_array(basename($script), self::PUBLIC_ADMIN_SCRIPTS, true);
    }

    private static function serve(): never
    {
        // The core file expects to run in the global scope.
        global $action, $error, $interim_login, $user_login;
        require (string) constant('ABSPATH') . LoginUrl::CORE_FILE;
        exit;
    }
}
