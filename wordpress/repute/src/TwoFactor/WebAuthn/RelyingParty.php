<?php

declare(strict_types=1);

namespace Repute\TwoFactor\WebAuthn;

use Repute\Filtered;
use Repute\TwoFactor\Origins;

/** This site, as passkeys know it. */
final class RelyingParty
{
    public static function id(): string
    {
        $host = strtolower((string) wp_parse_url(site_url(), PHP_URL_HOST));
        $id = apply_filters('repute_webauthn_rp_id', $host);
        return is_string($id) && $id !== '' ? $id : $host;
    }

    /** @return list<non-empty-string> */
    public static function origins(): array
    {
        return Filtered::strings('repute_webauthn_allowed_origins', Origins::own());
    }

    /** Browsers have no passkeys on plain HTTP, except on localhost. */
    public static function isSecure(): bool
    {
        return (array) preg_grep('~^https://|^http://(.+\.)?localhost(:\d+)?$~', self::origins()) !== [];
    }

    public static function userVerification(): string
    {
        $wish = apply_filters('repute_webauthn_user_verification', 'discouraged');
        return $wish === 'required' || $wish === 'preferred' ? $wish : 'discouraged';
    }
}
