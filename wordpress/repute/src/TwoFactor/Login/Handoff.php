<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Login;

use Repute\Admin\Input;
use Repute\Html;
use Repute\Http\Caching;
use Repute\TwoFactor\Challenge;
use Repute\TwoFactor\Challenges;
use Repute\TwoFactor\Cookie;
use Repute\TwoFactor\Purpose;
use WP_Error;
use WP_User;

/** Takes a browser from whatever form it used to the challenge on the login page. */
final class Handoff
{
    public const ACTION = 'repute_2fa';

    private const COOKIE = 'challenge';

    /** What core's login page needs to finish as it would have. */
    private const CARRIED = ['redirect_to', 'interim-login', 'customize-login', 'wp_lang'];

    public function __construct(private readonly Challenges $challenges)
    {
    }

    public function current(): ?Challenge
    {
        return $this->challenges->find(Cookie::get(self::COOKIE));
    }

    public function open(WP_User $user, Purpose $purpose, bool $remember = false): Challenge
    {
        $challenge = $this->challenges->open($user, $purpose, $remember);
        Cookie::set(self::COOKIE, $challenge->token);
        return $challenge;
    }

    /** Redirects and ends the request. A request that expects no page gets an error instead. */
    public function divert(WP_User $user, Purpose $purpose, bool $remember = false, ?string $returnTo = null): WP_Error
    {
        if (self::isHeadless() || wp_doing_ajax() || wp_is_json_request() || defined('REST_REQUEST')) {
            return $this->error($user, $purpose, $remember);
        }
        $this->open($user, $purpose, $remember);
        Caching::forbid();
        $url = self::url(['redirect_to' => $returnTo ?? self::destination()]);
        // Not wp_redirect(): a hidden login would take this user for a stranger.
        header('Location: ' . wp_sanitize_redirect($url), true, 302);
        exit;
    }

    /** Forms show the message, and with it the link that finishes the login. */
    public function error(WP_User $user, Purpose $purpose, bool $remember = false): WP_Error
    {
        if (self::isHeadless()) {
            $message = __('This account needs a second factor. Use an application password here.', 'repute');
            return new WP_Error(Gate::REQUIRED, $message, ['status' => 403]);
        }
        $this->open($user, $purpose, $remember);
        $url = self::url(['redirect_to' => self::destination()]);
        $link = Html::of('a', __('Continue', 'repute'))->with(['href' => $url]);
        $message = Html::join(__('This account needs a second factor.', 'repute'), ' ', $link);
        return new WP_Error(Gate::REQUIRED, (string) $message, ['status' => 403]);
    }

    /** @param array<string, string> $query In addition to what this request carries. An empty value drops one. */
    public static function url(array $query = [], string $scheme = 'login'): string
    {
        $carried = array_combine(self::CARRIED, array_map(Input::current()->text(...), self::CARRIED));
        $fields = array_filter(['action' => self::ACTION, ...$carried, ...$query]);
        return add_query_arg(array_map(rawurlencode(...), $fields), site_url('wp-login.php', $scheme));
    }

    /** A shop's form names it `redirect`, or means the page that it is on. Core checks it before use. */
    private static function destination(): string
    {
        $input = Input::current();
        $ownPage = did_action('login_init') === 0 ? (string) wp_get_raw_referer() : '';
        return $input->text('redirect_to') ?: $input->text('redirect') ?: $ownPage;
    }

    private static function isHeadless(): bool
    {
        return defined('XMLRPC_REQUEST') || PHP_SAPI === 'cli' || headers_sent();
    }
}
