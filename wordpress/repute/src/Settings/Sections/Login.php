<?php

declare(strict_types=1);

namespace Repute\Settings\Sections;

use Repute\Login\Slug;
use Repute\Settings\Setting;
use Repute\Settings\Type;

final class Login
{
    /** @return list<Setting> */
    public static function settings(): array
    {
        return [
            new Setting(
                'mask_login_errors',
                'login',
                Type::Boolean,
                true,
                __('Same error for a wrong name and a wrong password', 'repute'),
            ),
            new Setting(
                'xmlrpc_multicall',
                'login',
                Type::Boolean,
                false,
                __('Allow XML-RPC multicall', 'repute'),
                __('It packs many calls into one request. Jetpack and the mobile apps may need it.', 'repute'),
            ),
            new Setting(
                'hide_login_enabled',
                'login',
                Type::Boolean,
                false,
                __('Hide the login page', 'repute'),
                __('Defining REPUTE_DISABLE_HIDE_LOGIN in wp-config.php brings the usual one back.', 'repute'),
            ),
            new Setting(
                'hide_login_slug',
                'login',
                Type::Text,
                '',
                __('Login address', 'repute'),
                __('What follows your site\'s address, such as "side-door".', 'repute'),
                check: Slug::problem(...),
                remote: false,
            ),
            new Setting(
                'hide_login_response',
                'login',
                Type::Choice,
                'block_page',
                __('Answer at the usual address', 'repute'),
                choices: ['block_page' => __('Block page', 'repute'), 'not_found' => __('Not found', 'repute')],
            ),
        ];
    }
}
