<?php

declare(strict_types=1);

namespace ReputePro\Fleet;

use Repute\Api;
use Repute\Hook;
use Repute\Http\Caching;
use Repute\Http\RestError;
use Repute\Http\Visitor;
use Repute\Log\Log;
use Repute\Log\Severity;
use Repute\Settings\Settings;
use ReputePro\Audit\Recorder;
use WP_REST_Request;
use WP_REST_Response;

/** The routes under `repute/v1/fleet`. They exist while the feature is on, and on a network at its main site. */
final class Routes
{
    private const ACTIONS = ['schema', 'read', 'apply'];

    public function __construct(private readonly Settings $settings, private readonly Api $api)
    {
    }

    #[Hook('rest_api_init')]
    public function register(): void
    {
        foreach ($this->settings->bool('fleet_enabled') && is_main_site() ? self::ACTIONS : [] as $action) {
            register_rest_route('repute/v1', "/fleet/$action", [
                'methods' => 'POST',
                // Core may ask twice, and the second time would look like a replay. So the callback decides.
                'permission_callback' => '__return_true',
                'callback' => fn (WP_REST_Request $request): WP_REST_Response => $this->answer($action, $request),
                'show_in_index' => false,
            ]);
        }
    }

    /** A setting may well look like an attack, and nothing is done with one before its signature is checked. */
    #[Hook('repute_waf_bypass_routes')]
    public function bypassFirewall(mixed $routes): mixed
    {
        return $this->settings->bool('fleet_enabled') ? [...(array) $routes, '/repute/v1/fleet/apply'] : $routes;
    }

    private function answer(string $action, WP_REST_Request $request): WP_REST_Response
    {
        Caching::forbid();
        $remote = $this->api->get(RemoteSettings::class);
        try {
            $signature = (string) $request->get_header('X-Repute-Signature');
            $payload = $this->api->get(Admission::class)->admit($action, $request->get_body(), $signature);
            if ($action === 'apply') {
                $this->api->get(Recorder::class)->attributeTo('fleet:' . substr((string) $payload['key'], 0, 8));
                $remote->apply($payload['values'] ?? null);
            }
        } catch (Refused $refusal) {
            return $this->refuse($refusal);
        }
        return new WP_REST_Response(
            $action === 'schema' ? ['settings' => $remote->describe()] : ['values' => $remote->values()],
        );
    }

    private function refuse(Refused $refusal): WP_REST_Response
    {
        $address = $this->api->get(Visitor::class)->address();
        $this->api->get(Log::class)->add('fleet_refused', $address, Severity::Medium, ['context' => $refusal->reason]);
        $errors = $refusal->errors === [] ? [] : ['errors' => (object) $refusal->errors];
        $code = "repute_fleet_$refusal->reason";
        return RestError::of($refusal->status, $code, $refusal->getMessage(), $refusal->retryAfter, $errors);
    }
}
