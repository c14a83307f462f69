<?php

declare(strict_types=1);

namespace Repute\Forms;

use Repute\Hook;
use Repute\Http\Visitor;
use WP_Error;

/** Applies the form check and the reputation check to WordPress's own forms. A refused sender is told why. */
final class CoreForms
{
    public function __construct(
        private readonly Judge $judge,
        private readonly Markup $markup,
        private readonly Visitor $visitor,
        private readonly ThrowawayMail $throwaway,
    ) {
    }

    #[Hook('pre_comment_on_post')]
    public function checkComment(): void
    {
        $problem = $this->problem('comment', mayBeStrict: true);
        if ($problem !== null) {
            wp_die($problem, '', ['response' => 403, 'back_link' => true]);
        }
    }

    /** Other plugins' sign-up forms come through here too, and need not print the field. */
    #[Hook('registration_errors')]
    public function checkSignUp(mixed $errors, mixed $name = '', mixed $email = ''): mixed
    {
        $problem = $this->problem('register', did_action('login_init') > 0) ?? $this->throwaway->problem($email);
        if ($problem !== null && $errors instanceof WP_Error) {
            $errors->add('repute_form_refused', $problem);
        }
        return $errors;
    }

    #[Hook('wpmu_validate_user_signup')]
    public function checkNetworkSignUp(mixed $result): mixed
    {
        if (did_action('before_signup_header') > 0 && is_array($result)) {
            $problem = $this->problem('register', true) ?? $this->throwaway->problem($result['user_email'] ?? '');
            $errors = $result['errors'] ?? null;
            if ($problem !== null && $errors instanceof WP_Error) {
                // The page shows no error under a code of ours.
                $errors->add('generic', $problem);
            }
        }
        return $result;
    }

    /** Never strict: shops have reset forms of their own, and this is the way back into an account. */
    #[Hook('lostpassword_post')]
    public function checkReset(mixed $errors = null): void
    {
        $problem = $this->problem('lostpassword', mayBeStrict: false);
        if ($problem !== null && $errors instanceof WP_Error) {
            $errors->add('repute_form_refused', $problem);
        }
    }

    /** @return string|null As HTML. */
    private function problem(string $surface, bool $mayBeStrict): ?string
    {
        $isStrict = $mayBeStrict && $this->markup->isEstablished($surface);
        return $this->visitor->isEditor() || $this->judge->passes($surface, $isStrict)
            ? null
            : esc_html($this->judge->verdict($surface)->message());
    }
}
