<?php

declare(strict_types=1);

namespace Repute\Admin\Screens;

use Repute\Admin\Input;
use Repute\Admin\Outcome;
use Repute\Admin\Screen;
use Repute\Admin\Url;
use Repute\Admin\View\Form;
use Repute\Admin\View\Ui;
use Repute\Blocks\Whitelist;
use Repute\Html;
use Repute\Http\Visitor;
use Repute\InvalidInput;
use Repute\Service\Client;
use Repute\Service\Links;
use Repute\Service\Plan;
use Repute\Settings\Level;
use Repute\Settings\Schema;
use Repute\Settings\Settings;
use Repute\Storage\Options;

/** The three choices worth making after activation. The site is protected without any of them. */
final class SetupScreen implements Screen
{
    public function __construct(
        private readonly Settings $settings,
        private readonly Schema $schema,
        private readonly Client $client,
        private readonly Links $links,
        private readonly Visitor $visitor,
        private readonly Whitelist $whitelist,
        private readonly Options $options,
    ) {
    }

    public static function title(): string
    {
        return __('Set-up', 'repute');
    }

    public function actions(): array
    {
        return ['test' => $this->test(...), 'finish' => $this->finish(...), 'skip' => $this->skip(...)];
    }

    public function render(Input $input): Html
    {
        return Html::join(
            Ui::intro(__('Repute is protecting this site already. Three choices fit it to your needs.', 'repute')),
            Form::post(
                Ui::card(__('1. How strict should it be?', 'repute'), $this->levels($input)),
                Ui::card(__('2. Never lock yourself out', 'repute'), $this->ownAddress($input)),
                Ui::card(__('3. Join a community (optional)', 'repute'), $this->connection($input)),
                Ui::buttons(Form::button(__('Finish set-up', 'repute'), 'finish', isPrimary: true)),
            )->with(['class' => 'repute-narrow']),
        );
    }

    private function levels(Input $input): Html
    {
        $current = $input->text('level', $this->settings->string('protection_level'));
        $names = $this->schema->all()['protection_level']->choices;
        $options = [];
        foreach (Level::cases() as $level) {
            $values = $level->values();
            $text = Html::join(Html::of('strong', $names[$level->value]), Html::of('span', sprintf(
                /* translators: 1: number of logins, 2: number of minutes, 3: a score */
                __('Blocks after %1$d failed logins in %2$d minutes, or from a community score of %3$d.', 'repute'),
                $values['failed_login_threshold'],
                $values['failed_login_window'],
                $values['confidence_threshold'],
            )));
            $options[] = Form::option('radio', 'level', $level->value, $level->value === $current, $text);
        }
        return Html::of('fieldset.repute-levels', ...$options)
            ->with(['aria-label' => __('Protection level', 'repute')]);
    }

    private function ownAddress(Input $input): Html
    {
        $own = $this->visitor->address();
        if ($own === null || $this->visitor->isBehindUnknownProxy()) {
            return Ui::warning(
                __('The site is behind a proxy, and cannot tell its visitors apart until you name it.', 'repute') . ' ',
                Ui::link(__('Name the proxy', 'repute'), Url::of('repute-settings')),
            );
        }
        if ($this->whitelist->covers($own)) {
            /* translators: %s: an address */
            return Html::of('p', sprintf(__('Your address, %s, is on the whitelist.', 'repute'), $own));
        }
        /* translators: %s: an address */
        $label = sprintf(__('Add my address, %s, to the whitelist', 'repute'), $own);
        return Html::join(
            Html::of('p', Form::option('checkbox', 'add_own', '1', $input->text('add_own') !== '', $label)),
            Ui::hint(__('Good for a fixed address at home or work. Leave it off on a shared network.', 'repute')),
        );
    }

    private function connection(Input $input): Html
    {
        $stored = $this->settings->isCommunity() ? $this->settings->string('service_url') : '';
        $url = Form::input('url', 'service_url', $input->text('service_url', $stored))
            ->with(['placeholder' => 'https://repute.example.org']);
        $hasKey = $this->settings->string('api_key') !== '';
        $key = Form::input('password', 'api_key', $input->text('api_key'))->with([
            'autocomplete' => 'new-password',
            'placeholder' => $hasKey ? __('Stored. Type to replace it.', 'repute') : null,
        ]);
        $keys = $this->links->url('keys', '/dashboard/keys');
        return Html::join(
            Html::of('p', __('With a Repute server, an attacker seen on one site is refused on all.', 'repute')),
            Form::row(
                Form::field(__('Server address', 'repute'), $url),
                Form::field(__('Key', 'repute'), $key),
                Form::button(__('Test', 'repute'), 'test'),
            ),
            Ui::hint(
                __('The server is sent the address of whoever signs in, sends a form or attacks.', 'repute') . ' ',
                __('Leave both fields empty to stay in local mode.', 'repute') . ' ',
                $keys === '' ? null : Ui::link(__('Get a key', 'repute'), $keys),
            ),
        );
    }

    private function test(Input $input): Outcome
    {
        $role = $this->verify($this->connectionIn($input));
        /* translators: %s: name of a plan */
        $message = __('The server accepts the key. Its plan is %s. Finish the set-up to use it.', 'repute');
        return new Outcome(sprintf($message, ucfirst(Plan::ofRole($role)->value)), keepsForm: true);
    }

    private function finish(Input $input): Outcome
    {
        $values = ['mode' => 'local'];
        if ($input->text('service_url') . $input->text('api_key') !== '') {
            $connection = $this->connectionIn($input);
            $this->verify($connection);
            $values = ['mode' => 'community', ...$connection];
        }
        $errors = $this->settings->update([...$values, ...array_filter(['protection_level' => $input->text('level')])]);
        if ($errors !== []) {
            return Outcome::error(__('Nothing was saved.', 'repute'), $this->schema->describe($errors));
        }
        $own = $this->visitor->address();
        if ($own !== null && $input->text('add_own') !== '') {
            $this->whitelist->add($own->subscriber(), __('My address', 'repute'));
        }
        $this->skip();
        return new Outcome(__('Repute is set up.', 'repute'), next: Url::of('repute'));
    }

    private function skip(): Outcome
    {
        $this->options->set('setup', ['done' => true]);
        return new Outcome('');
    }

    /** @return array{service_url: string, api_key: string} */
    private function connectionIn(Input $input): array
    {
        $key = $input->text('api_key') === '' ? $this->settings->string('api_key') : $input->text('api_key');
        $values = ['service_url' => $input->text('service_url'), 'api_key' => $key];
        if (in_array('', $values, true)) {
            throw new InvalidInput(__('Community mode needs a server address and a key.', 'repute'));
        }
        foreach ($values as $name => $value) {
            $this->schema->all()[$name]->parse($value);
        }
        return $values;
    }

    /**
     * @param array{service_url: string, api_key: string} $connection
     * @return string The key's role.
     */
    private function verify(array $connection): string
    {
        $response = $this->client->verify($connection['service_url'], $connection['api_key']);
        $role = $response->data()['role'] ?? null;
        if ($response->isSuccess() && is_string($role)) {
            return $role;
        }
        throw new InvalidInput(match ($response->status) {
            0 => __('The server could not be reached.', 'repute') . " {$response->message()}",
            401 => __('The server refused the key. Copy it again, or make a new one.', 'repute'),
            301, 302, 307, 308 => __('The address redirects. Enter the one that it leads to.', 'repute'),
            default => $response->message(),
        });
    }
}
