<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Hook;
use Repute\Http\Refusal;
use Repute\Plugin;
use Repute\Settings\Settings;
use WP;
use WP_Error;
use WP_Query;
use WP_REST_Request;

/** The places where WordPress tells strangers the names of its accounts. */
final class UserDirectory
{
    public function __construct(
        private readonly Dispatcher $dispatcher,
        private readonly Settings $settings,
        private readonly Refusal $refusal,
    ) {
    }

    public static function isRoute(string $route): bool
    {
        return preg_match('~^/wp/v2/users(/\d+)?/*$~i', $route) === 1;
    }

    /** With plain permalinks `?author=1` is the archive's proper address, and gives no name away. */
    #[Hook('wp')]
    public static function watchPage(WP $wp): void
    {
        $asksByNumber = ($wp->query_vars['author'] ?? '') !== '' && get_option('permalink_structure') !== '';
        if (($asksByNumber || ($wp->query_vars['sitemap'] ?? '') === 'users') && !is_user_logged_in()) {
            Plugin::api()->get(self::class)->answerPage();
        }
    }

    #[Hook('rest_request_before_callbacks')]
    public function hideFromRest(mixed $response, mixed $handler, WP_REST_Request $request): mixed
    {
        return defined('REST_REQUEST') && self::isRoute($request->get_route()) && $this->hides()
            ? new WP_Error('rest_user_cannot_view', __('Sign in to see users.', 'repute'), ['status' => 401])
            : $response;
    }

    /** Chat apps ask for every link that is shared, so only an answer that names the author counts. */
    #[Hook('oembed_response_data')]
    public function hideFromEmbed(mixed $data): mixed
    {
        if (is_array($data) && $this->hides()) {
            unset($data['author_name'], $data['author_url']);
        } elseif (defined('REST_REQUEST') && !is_user_logged_in()) {
            $this->dispatcher->countVisitor(Event::UserEnumeration, spareCrawlers: true);
        }
        return $data;
    }

    #[Hook('wp_sitemaps_add_provider')]
    public static function hideFromSitemap(mixed $provider, string $name): mixed
    {
        $settings = Plugin::api()->get(Settings::class);
        return $name === 'users' && $settings->bool('hide_users') && $settings->isEnforcing() ? false : $provider;
    }

    private function answerPage(): void
    {
        $this->dispatcher->countVisitor(Event::UserEnumeration, spareCrawlers: true);
        if ($this->hides()) {
            /** @var WP_Query $query */
            $query = $GLOBALS['wp_query'];
            $query->set_404();
            $query->is_feed = false;
            status_header(404);
            remove_action('template_redirect', 'redirect_canonical');
        }
    }

    private function hides(): bool
    {
        return $this->settings->bool('hide_users') && !is_user_logged_in() && $this->refusal->applies();
    }
}
