<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Repute\Filtered;
use Repute\Settings\Settings;
use Repute\TwoFactor\Methods\Email;
use Repute\TwoFactor\Methods\Method;
use Repute\TwoFactor\Methods\Passkey;
use Repute\TwoFactor\Methods\Recovery;
use Repute\TwoFactor\Methods\Sms;
use Repute\TwoFactor\Methods\Totp;
use WP_User;

/** Which methods the site offers, and which of them a user has. Only `Enrolment` adds and removes any. */
final class Factors
{
    /** @var array<string, Method> */
    private readonly array $builtIn;

    public function __construct(
        private readonly Store $store,
        private readonly Settings $settings,
        Totp $totp,
        Passkey $passkey,
        Email $email,
        Sms $sms,
        Recovery $recovery,
    ) {
        $this->builtIn = self::byId([$totp, $passkey, $email, $sms, $recovery]);
    }

    /** True even if none of the user's methods works at present: that must not leave the password alone. */
    public function protect(WP_User $user): bool
    {
        return $this->records($user) !== [];
    }

    /** @return array<string, Method> Recovery codes last. An added method cannot take the place of ours. */
    public function all(): array
    {
        $added = self::byId(Filtered::objects('repute_2fa_methods', Method::class));
        return array_diff_key($this->builtIn + $added, [Recovery::ID => true]) + $this->builtIn;
    }

    /** @return array<string, Method> Those that can be set up. Recovery codes come with the first. */
    public function offered(): array
    {
        $switchedOff = array_diff_key($this->builtIn, array_flip($this->settings->list('2fa_methods')));
        $isReady = static fn (Method $method): bool => $method->isReady();
        return array_filter(array_diff_key($this->all(), $switchedOff), $isReady);
    }

    /** @return array<string, Method> The default first, recovery codes last. */
    public function enrolled(WP_User $user): array
    {
        $records = $this->records($user);
        $order = array_diff_key($records, [Recovery::ID => true]) + $records;
        $enrolled = array_intersect_key($this->all(), $records);
        /** @var array<string, Method> */
        return array_replace(array_intersect_key($order, $enrolled), $enrolled);
    }

    /** @return array<string, Method> Enrolled, allowed and in working order. */
    public function usable(WP_User $user): array
    {
        $allowed = [...array_keys($this->offered()), Recovery::ID];
        return array_filter($this->enrolled($user), fn (Method $method): bool
            => in_array($method->id(), $allowed, true) && $method->works($user, $this->record($user, $method)));
    }

    /** @return array<array-key, mixed> */
    public function record(WP_User $user, Method $method): array
    {
        return (array) ($this->records($user)[$method->id()] ?? []);
    }

    /** @return array<array-key, mixed> By method. */
    public function records(WP_User $user): array
    {
        return $this->store->get($user, 'factors');
    }

    /** @param array<array-key, mixed> $records */
    public function replace(WP_User $user, array $records): void
    {
        $this->store->set($user, 'factors', $records);
    }

    /** @param array<array-key, mixed> $record */
    public function save(WP_User $user, Method $method, array $record): void
    {
        $this->replace($user, array_replace($this->records($user), [$method->id() => $record]));
    }

    /**
     * @param list<Method> $methods
     * @return array<string, Method>
     */
    private static function byId(array $methods): array
    {
        return array_combine(array_map(static fn (Method $method): string => $method->id(), $methods), $methods);
    }
}
