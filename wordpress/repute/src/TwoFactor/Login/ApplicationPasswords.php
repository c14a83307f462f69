<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Login;

use Repute\Hook;
use Repute\TwoFactor\Policy;
use WP_Error;
use WP_REST_Request;
use WP_User;

/** They work without the factor, so a user who must have one cannot make them before enrolling. */
final class ApplicationPasswords
{
    public function __construct(private readonly Policy $policy)
    {
    }

    #[Hook('rest_pre_insert_application_password')]
    public function checkRequest(mixed $prepared, WP_REST_Request $request): mixed
    {
        $id = $request->get_param('user_id');
        $isNew = !isset($request->get_url_params()['uuid']);
        $owner = $id === 'me' ? wp_get_current_user() : new WP_User((int) $id);
        return ($isNew ? $this->objection($owner) : null) ?? $prepared;
    }

    #[Hook('wp_authorize_application_password_request_errors')]
    public function checkAuthorisation(WP_Error $errors, mixed $request, WP_User $user): void
    {
        $errors->merge_from($this->objection($user) ?? new WP_Error());
    }

    private function objection(WP_User $user): ?WP_Error
    {
        $message = __('Set up a second factor before you create an application password.', 'repute');
        return $this->policy->awaitsEnrolment($user)
            ? new WP_Error('repute_2fa_enrolment_required', $message, ['status' => 403])
            : null;
    }
}
