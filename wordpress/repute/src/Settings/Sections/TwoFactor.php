<?php

declare(strict_types=1);

namespace Repute\Settings\Sections;

use Repute\Settings\Setting;
use Repute\Settings\Type;

/** None is remote, so that a stolen fleet key cannot weaken the second factor. */
final class TwoFactor
{
    /** @return list<Setting> */
    public static function settings(): array
    {
        return [...self::basics(), ...self::enforcement(), ...self::stepUp(), ...self::limits()];
    }

    /** @return array<string, string> Names by role. */
    public static function roles(): array
    {
        /** @var array<string, string> $names */
        $names = wp_roles()->get_names();
        return array_map(translate_user_role(...), $names);
    }

    /** @return list<Setting> */
    private static function basics(): array
    {
        return [
            new Setting(
                '2fa_enabled',
                '2fa',
                Type::Boolean,
                false,
                __('Use a second factor', 'repute'),
                __('Users set it up on their profile page. While this is off, nobody is asked for one.', 'repute'),
                remote: false,
            ),
            new Setting(
                '2fa_methods',
                '2fa',
                Type::Choices,
                ['totp', 'webauthn', 'email', 'sms'],
                __('Methods', 'repute'),
                __('Text messages need a plan with the relay. Recovery codes are always allowed.', 'repute'),
                choices: [
                    'totp' => __('Authenticator app', 'repute'),
                    'webauthn' => __('Passkey', 'repute'),
                    'email' => __('Email', 'repute'),
                    'sms' => __('Text message', 'repute'),
                ],
                remote: false,
            ),
            self::number('2fa_trust_days', 30, __('Days to trust a browser', 'repute'), 0, 365, __(
                'With 0, every login needs the second factor.',
                'repute',
            )),
        ];
    }

    /** @return list<Setting> */
    private static function enforcement(): array
    {
        return [
            new Setting(
                '2fa_roles',
                '2fa',
                Type::Choices,
                ['administrator'],
                __('Required for', 'repute'),
                is_multisite() ? __('Super admins always need it, and each site may add roles.', 'repute') : '',
                choices: self::roles(),
                remote: false,
            ),
            self::number('2fa_grace_days', 7, __('Days of grace', 'repute'), 0, 365, __(
                'They start when a user first logs in under the requirement.',
                'repute',
            )),
            self::number('2fa_skips', 3, __('Skips after the grace', 'repute'), 0, 100, __(
                'Then the user must set up a method to finish logging in.',
                'repute',
            )),
        ];
    }

    /** @return list<Setting> */
    private static function stepUp(): array
    {
        $never = __('0 switches this off.', 'repute');
        return [
            new Setting(
                '2fa_step_up_roles',
                '2fa',
                Type::Choices,
                [],
                __('Ask again in a trusted browser', 'repute'),
                __('These roles are asked again in the cases below.', 'repute'),
                choices: self::roles(),
                remote: false,
            ),
            new Setting(
                '2fa_step_up_signs',
                '2fa',
                Type::Choices,
                ['country', 'device'],
                __('Ask again on a new', 'repute'),
                __('The country is known in community mode only.', 'repute'),
                choices: [
                    'country' => __('Country', 'repute'),
                    'network' => __('Network', 'repute'),
                    'address' => __('Address', 'repute'),
                    'device' => __('Kind of browser or system', 'repute'),
                ],
                remote: false,
            ),
            self::number('2fa_step_up_days', 0, __('Ask again after days', 'repute'), 0, 365, $never),
            self::number('2fa_step_up_logins', 0, __('Ask again after logins', 'repute'), 0, 1000, $never),
            self::number('2fa_step_up_sessions', 0, __('Ask again above sessions', 'repute'), 0, 1000, $never),
        ];
    }

    /** @return list<Setting> */
    private static function limits(): array
    {
        $rest = __('For each address, in 5 minutes.', 'repute');
        $sends = __('For each user, in 15 minutes.', 'repute');
        return [
            self::number('2fa_code_minutes', 10, __('Minutes that a sent code is valid', 'repute'), 1, 30),
            self::number('2fa_email_sends', 3, __('Codes by email', 'repute'), 1, 100, $sends),
            self::number('2fa_sms_sends', 6, __('Codes by text message', 'repute'), 1, 100, $sends),
            self::number('2fa_rest_challenge_limit', 20, __('REST challenges', 'repute'), 1, 10_000, $rest),
            self::number('2fa_rest_verify_limit', 30, __('REST verifications', 'repute'), 1, 10_000, $rest),
        ];
    }

    private static function number(
        string $key,
        int $value,
        string $label,
        int $min,
        int $max,
        string $help = '',
    ): Setting {
        return new Setting($key, '2fa', Type::Integer, $value, $label, $help, $min, $max, remote: false);
    }
}
