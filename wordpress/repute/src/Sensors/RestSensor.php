<?php

declare(strict_types=1);

namespace Repute\Sensors;

use Repute\Filtered;
use Repute\Hook;
use Repute\Http\Path;
use Repute\Settings\Settings;
use WP_REST_Request;

/** Bursts of anonymous REST calls, judged by the route that is really dispatched. */
final class RestSensor
{
    private const SENSITIVE = ['/wp/v2/users', '/wp/v2/comments'];

    /** Shop carts and consent banners, which call home on every page. */
    private const BYPASSED = [
        '/wc/store', '/complianz/', '/cky/', '/real-cookie-banner/', '/borlabs-cookie/',
    ];

    private ?string $outerRoute = null;

    public function __construct(private readonly Dispatcher $dispatcher, private readonly Settings $settings)
    {
    }

    #[Hook('rest_pre_dispatch', 0)]
    public function watch(mixed $result, mixed $server, WP_REST_Request $request): mixed
    {
        if ($this->isFromVisitor($request->get_route()) && !is_user_logged_in()) {
            $this->count($request->get_route());
        }
        return $result;
    }

    /** WordPress also dispatches routes for itself, to render a page or to embed linked objects. */
    private function isFromVisitor(string $route): bool
    {
        if (!defined('REST_REQUEST')) {
            return false;
        }
        $isAsked = $this->outerRoute === null || Path::startsWithAny($this->outerRoute, ['/batch/v1']);
        $this->outerRoute ??= $route;
        return $isAsked;
    }

    private function count(string $route): void
    {
        $details = ['route' => $route];
        if (UserDirectory::isRoute($route)) {
            $this->dispatcher->countVisitor(Event::UserEnumeration, $details);
        }
        if (Path::startsWithAny($route, Filtered::strings('repute_rest_bypass_routes', self::BYPASSED))) {
            return;
        }
        $isSensitive = Path::startsWithAny($route, Filtered::strings('repute_rest_sensitive_routes', self::SENSITIVE));
        $limit = $isSensitive ? $this->settings->int('rest_sensitive_threshold') : null;
        $this->dispatcher->countVisitor(Event::RestAbuse, $details, threshold: $limit, spareCrawlers: !$isSensitive);
    }
}
