<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Rest;

use Closure;
use Repute\Admin\Input;
use Repute\Api;
use Repute\Hook;
use Repute\Http\Caching;
use Repute\Http\RestError;
use Repute\Http\Visitor;
use Repute\Sensors\Attempts;
use Repute\Settings\Settings;
use Repute\TwoFactor\Factors;
use Repute\TwoFactor\Origins;
use Repute\TwoFactor\Refused;
use WP_Error;
use WP_REST_Request;
use WP_REST_Response;

/** The routes under `repute/v1/2fa`, and what all of them refuse. They exist while the feature is on. */
final class Routes
{
    private const NAMESPACE = 'repute/v1';
    private const WINDOW_SECONDS = 300;

    public function __construct(
        private readonly Settings $settings,
        private readonly Visitor $visitor,
        private readonly Attempts $attempts,
        private readonly Api $api,
    ) {
    }

    /** Core may ask a permission callback twice, so nothing is counted or spent there. */
    #[Hook('rest_api_init')]
    public function register(): void
    {
        if (!$this->settings->bool('2fa_enabled')) {
            return;
        }
        $steps = [
            'challenge' => fn (Input $input): array => $this->api->get(RestLogin::class)->challenge($input),
            'verify' => fn (Input $input): array => $this->api->get(RestLogin::class)->verify($input),
        ];
        foreach ($steps as $name => $step) {
            register_rest_route(self::NAMESPACE, "/2fa/$name", [
                'methods' => 'POST',
                'permission_callback' => self::checkOrigin(...),
                'callback' => fn (WP_REST_Request $request): WP_REST_Response => $this->answer($name, $step, $request),
            ]);
        }
        register_rest_route(self::NAMESPACE, '/2fa/methods', [
            'methods' => 'GET',
            'permission_callback' => static fn (): bool => is_user_logged_in(),
            'callback' => fn (): array
                => ['methods' => array_keys($this->api->get(Factors::class)->usable(wp_get_current_user()))],
        ]);
    }

    /** WordPress lets any origin read its REST answers, cookies and all. */
    private static function checkOrigin(WP_REST_Request $request): bool|WP_Error
    {
        return in_array($request->get_header('origin'), [null, ...Origins::own()], true)
            ? true
            : new WP_Error('repute_2fa_foreign_origin', __('The origin is foreign.', 'repute'), ['status' => 403]);
    }

    /** @param Closure(Input): array<string, mixed> $step */
    private function answer(string $name, Closure $step, WP_REST_Request $request): WP_REST_Response
    {
        Caching::forbid();
        try {
            $this->count($name);
            // Never the query, which ends up in access logs.
            $body = $request->is_json_content_type()
                ? (array) json_decode($request->get_body(), true)
                : $request->get_body_params();
            return new WP_REST_Response($step(new Input($body)));
        } catch (Refused $refusal) {
            $code = "repute_2fa_$refusal->reason";
            return RestError::of($refusal->status, $code, $refusal->getMessage(), $refusal->retryAfter);
        }
    }

    /** @throws Refused */
    private function count(string $name): void
    {
        [$subject, $counter] = [(string) $this->visitor->address()?->subscriber(), "2fa_rest_$name"];
        if ($this->attempts->add($subject, $counter, self::WINDOW_SECONDS) > $this->settings->int("{$counter}_limit")) {
            throw Refused::wait(__('Too many requests.', 'repute'), $this->attempts->secondsLeft($subject, $counter));
        }
    }
}
