<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Rest;

use Repute\Admin\Input;
use Repute\Login\LoginUrl;
use Repute\TwoFactor\Challenge;
use Repute\TwoFactor\Challenges;
use Repute\TwoFactor\Factors;
use Repute\TwoFactor\Login\Gate;
use Repute\TwoFactor\Methods\Passkey;
use Repute\TwoFactor\Policy;
use Repute\TwoFactor\Purpose;
use Repute\TwoFactor\Refused;
use Repute\TwoFactor\Sessions;
use Repute\TwoFactor\Verifier;
use WP_Error;
use WP_User;

/** The two steps of a login over REST. */
final class RestLogin
{
    public function __construct(
        private readonly Gate $gate,
        private readonly Policy $policy,
        private readonly Challenges $challenges,
        private readonly Verifier $verifier,
        private readonly Factors $factors,
        private readonly Sessions $sessions,
        private readonly LoginUrl $loginUrl,
    ) {
    }

    /**
     * @return array<string, mixed>
     * @throws Refused
     */
    public function challenge(Input $input): array
    {
        // Core hashes passwords as its forms deliver them, with slashes.
        $password = addslashes(self::required($input, 'password'));
        $user = $this->gate->identify(self::required($input, 'username'), $password);
        if ($user instanceof WP_Error) {
            throw new Refused(__('The name or the password is wrong.', 'repute'), 'invalid_credentials', 401);
        }
        return match ($this->policy->atLogin($user)) {
            Purpose::Login => $this->ask($this->challenges->open($user, Purpose::Rest), $input->text('method')),
            null => $this->loginUrl->isHidden()
                ? throw new Refused(__('Use the login page.', 'repute'), 'login_hidden', 403)
                : $this->signIn($user, hasProved: !$this->factors->protect($user)),
            default => throw new Refused(__('Set up a second factor first.', 'repute'), 'enrolment_required', 403),
        };
    }

    /**
     * @return array<string, mixed>
     * @throws Refused
     */
    public function verify(Input $input): array
    {
        [$method, $code] = [self::required($input, 'method'), self::required($input, 'code')];
        $challenge = $this->challenges->find(self::required($input, 'token'));
        if ($challenge === null || $challenge->purpose !== Purpose::Rest) {
            throw Refused::expired();
        }
        $this->verifier->verify($challenge, $method, $code);
        return $this->signIn($challenge->user, hasProved: true);
    }

    /**
     * A code that could not be sent leaves the other methods open, so it is a notice and no error.
     *
     * @return array<string, mixed>
     */
    private function ask(Challenge $challenge, string $wanted): array
    {
        $user = $challenge->user;
        $methods = $this->verifier->methods($challenge);
        $chosen = $wanted === ''
            ? array_values($methods)[0] ?? null
            : $methods[$wanted] ?? throw Refused::unavailableMethod();
        $answer = [
            'status' => 'challenge_required',
            'token' => $challenge->token,
            'methods' => array_keys($methods),
            'expires_in' => $challenge->purpose->seconds(),
        ];
        $passkey = $methods[Passkey::ID] ?? null;
        if ($passkey !== null) {
            $answer['webauthn'] = $passkey->prompt($user, $this->factors->record($user, $passkey))->options;
        }
        try {
            if ($chosen !== null) {
                $chosen->prepare($user, $this->factors->record($user, $chosen));
            }
        } catch (Refused $refusal) {
            $answer['notice'] = $refusal->getMessage();
        }
        return $answer;
    }

    /** @return array<string, mixed> With the nonce, without which REST ignores the new cookie. */
    private function signIn(WP_User $user, bool $hasProved): array
    {
        $this->sessions->clear($user, $hasProved);
        add_action('set_logged_in_cookie', static function (string $cookie): void {
            $_COOKIE[(string) constant('LOGGED_IN_COOKIE')] = $cookie;
        });
        wp_set_auth_cookie($user->ID);
        wp_set_current_user($user->ID);
        do_action('wp_login', $user->user_login, $user);
        return ['status' => 'authenticated', 'user_id' => $user->ID, 'nonce' => wp_create_nonce('wp_rest')];
    }

    private static function required(Input $input, string $name): string
    {
        /* translators: %s: name of a field */
        $message = sprintf(__('The body needs the text field "%s".', 'repute'), $name);
        return $input->text($name) === '' ? throw new Refused($message, 'missing_field') : $input->text($name);
    }
}
