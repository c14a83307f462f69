<?php

declare(strict_types=1);

namespace Repute\Settings\Sections;

use Repute\Settings\Setting;
use Repute\Settings\Type;

final class Forms
{
    /** @return list<Setting> */
    public static function settings(): array
    {
        return [
            new Setting(
                'form_proof_enabled',
                'forms',
                Type::Boolean,
                true,
                __('Form check', 'repute'),
                __('Tells browsers from scripts on comment, sign-up and reset forms, without a puzzle.', 'repute'),
            ),
            new Setting(
                'throwaway_mail_action',
                'forms',
                Type::Choice,
                'log',
                __('Sign-ups with a throwaway mail address', 'repute'),
                choices: [
                    'allow' => __('Allow', 'repute'),
                    'log' => __('Allow and log', 'repute'),
                    'refuse' => __('Refuse', 'repute'),
                ],
            ),
            new Setting(
                'throwaway_mail_domains',
                'forms',
                Type::Lines,
                [
                    '10minutemail.com', 'dispostable.com', 'getnada.com', 'guerrillamail.com', 'maildrop.cc',
                    'mailinator.com', 'sharklasers.com', 'temp-mail.org', 'trashmail.com', 'yopmail.com',
                ],
                __('Throwaway mail domains', 'repute'),
                __('Their subdomains count too.', 'repute'),
            ),
        ];
    }
}
