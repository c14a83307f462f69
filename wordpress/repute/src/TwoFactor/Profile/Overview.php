<?php

declare(strict_types=1);

namespace Repute\TwoFactor\Profile;

use Repute\Html;
use Repute\TwoFactor\Factors;
use Repute\TwoFactor\Methods\Email;
use Repute\TwoFactor\Methods\Method;
use Repute\TwoFactor\Methods\Passkey;
use Repute\TwoFactor\Methods\Recovery;
use Repute\TwoFactor\TrustedDevice;
use Repute\TwoFactor\TrustedDevices;
use Repute\TwoFactor\View\Controls;
use WP_User;

/** The tables of a user's methods and trusted browsers. */
final class Overview
{
    public function __construct(private readonly Factors $factors, private readonly TrustedDevices $devices)
    {
    }

    public function own(WP_User $user): Html
    {
        $relevant = $this->factors->offered() + $this->factors->enrolled($user) + [Recovery::ID => true];
        $shown = array_intersect_key($this->factors->all(), $relevant);
        $row = fn (Method $method): Html => self::row($method->label(), $this->state($user, $method));
        return Html::join(
            Html::of('p', __('A second step at login protects your account even if the password is stolen.', 'repute')),
            self::table(...[...array_map($row, array_values($shown)), $this->browsers($user)]),
        );
    }

    public function other(WP_User $user): Html
    {
        if (!$this->factors->protect($user)) {
            return Html::of('p', __('This user has no second factor.', 'repute'));
        }
        $labels = array_map(static fn (Method $method): string => $method->label(), $this->factors->enrolled($user));
        $question = __('Remove all of this user\'s methods and end their sessions?', 'repute');
        $reset = Controls::button(__('Reset Second Factor', 'repute'), 'reset')->with(['data-confirm' => $question]);
        return self::table(self::row(__('Methods', 'repute'), Html::join(
            Html::of('p', implode(', ', $labels)),
            Controls::row($reset),
            Html::of('p.description', __('For a user who has lost every method. Make sure who is asking.', 'repute')),
        )));
    }

    private function state(WP_User $user, Method $method): Html
    {
        $record = $this->factors->record($user, $method);
        $usable = array_keys($this->factors->usable($user));
        $works = in_array($method->id(), $usable, true);
        $lines = [];
        foreach ($record === [] ? [] : $method->items($user, $record) as $key => $text) {
            $question = __('Remove this from your account?', 'repute');
            $lines[] = Html::of(
                'li',
                Html::of('span.dashicons.dashicons-' . ($works ? 'yes-alt' : 'warning')),
                $works || $method instanceof Recovery ? $text : __('Does not work at present', 'repute'),
                $method instanceof Recovery
                    ? null
                    : Controls::destructive(__('Remove', 'repute'), $question, 'remove', $method->id(), "$key"),
            );
        }
        $canBeDefault = $works && !$method instanceof Recovery && count(array_diff($usable, [Recovery::ID])) > 1;
        $default = ($usable[0] ?? null) === $method->id()
            ? Html::of('strong', __('Default', 'repute'))
            : Controls::link(__('Make default', 'repute'), 'prefer', $method->id());
        $button = $this->button($user, $method, $record !== []);
        return Html::join(
            $lines === [] ? null : Html::of('ul.repute-2fa-items', ...$lines),
            $button === null && !$canBeDefault ? null : Controls::row($button, $canBeDefault ? $default : null),
            Html::of('p.description', $method->description()),
        );
    }

    private function button(WP_User $user, Method $method, bool $isEnrolled): ?Html
    {
        if ($method instanceof Recovery) {
            $question = __('Make new codes? The present ones will stop working.', 'repute');
            $button = Controls::button(__('Make New Codes', 'repute'), 'codes');
            return $this->factors->protect($user) ? $button->with(['data-confirm' => $question]) : null;
        }
        $isFixed = $method instanceof Email && !$method->isOutdated($user, $this->factors->record($user, $method));
        $label = match (true) {
            !isset($this->factors->offered()[$method->id()]), $isEnrolled && $isFixed => null,
            !$isEnrolled => __('Set Up', 'repute'),
            $method instanceof Passkey => __('Add Another', 'repute'),
            default => __('Replace', 'repute'),
        };
        return $label === null
            ? null
            : Controls::button($label, 'begin', $method->id())->with(['aria-label' => "$label: {$method->label()}"]);
    }

    private function browsers(WP_User $user): ?Html
    {
        $date = static fn (int $time): string => (string) wp_date((string) get_option('date_format'), $time);
        $items = array_map(static fn (TrustedDevice $device): Html => Html::of(
            'li',
            sprintf(
                /* translators: 1: browser, 2: IP address, 3: date, 4: date */
                __('%1$s: last used from %2$s on %3$s, trusted until %4$s', 'repute'),
                $device->label,
                $device->address,
                $date($device->lastUsedAt),
                $date($device->expiresAt),
            ),
            Controls::link(__('Revoke', 'repute'), 'revoke', (string) $device->id),
        ), $this->devices->of($user));
        $list = Html::of('ul.repute-2fa-items', ...$items);
        return $items === [] ? null : self::row(__('Trusted browsers', 'repute'), $list);
    }

    private static function table(?Html ...$rows): Html
    {
        return Html::of('table.form-table', ...$rows)->with(['role' => 'presentation']);
    }

    private static function row(string $title, Html $content): Html
    {
        return Html::of('tr', Html::of('th', $title)->with(['scope' => 'row']), Html::of('td', $content));
    }
}
