<?php

declare(strict_types=1);

namespace Repute\Forms;

use Repute\Clock;
use Repute\Filtered;
use Repute\Hook;
use Repute\Plugin;
use Repute\Settings\Settings;
use Repute\Storage\State;

/** The form check's part of a page. It is the same for every visitor, so pages can be cached. */
final class Markup
{
    /** No browser or password manager takes this name for something that it could fill in. */
    public const TRAP = 'repute_remark';
    public const BUILT_IN = ['comment', 'register', 'lostpassword'];

    private const SCRIPT = 'repute-form-proof';
    private const SEEN = 'repute_forms_seen';
    private const GRACE_SECONDS = 86_400;

    public function __construct(
        private readonly Settings $settings,
        private readonly State $state,
        private readonly Clock $clock,
    ) {
    }

    public function covers(string $surface): bool
    {
        return in_array($surface, $this->surfaces(), true);
    }

    /** The name of the field that the script adds. */
    public function proofName(): string
    {
        return (string) ($this->state->get('form_proof')['name'] ?? '');
    }

    /** Whether pages without the field have had time to leave the caches, and the theme does print it. */
    public function isEstablished(string $surface): bool
    {
        $since = (int) ($this->state->get('form_proof')['since'] ?? 0);
        return isset(self::seen()[$surface]) && $since + self::GRACE_SECONDS <= $this->clock->now();
    }

    public function printField(string $surface): void
    {
        if (!$this->covers($surface)) {
            return;
        }
        if ($this->proofName() === '') {
            $this->restart();
        }
        if (in_array($surface, self::BUILT_IN, true) && !isset(self::seen()[$surface])) {
            update_option(self::SEEN, self::seen() + [$surface => true], true);
        }
        self::enqueueScript();
        printf(
            '<span hidden style="display:none!important" aria-hidden="true"><input type="text" name="%s" value=""'
                . ' tabindex="-1" autocomplete="off" data-repute-proof="%s"></span>',
            esc_attr(self::TRAP),
            esc_attr($this->proofName()),
        );
    }

    #[Hook('comment_form')]
    public function printInComment(): void
    {
        $this->printField('comment');
    }

    #[Hook('register_form')]
    #[Hook('signup_hidden_fields')]
    public function printInSignUp(): void
    {
        $this->printField('register');
    }

    #[Hook('lostpassword_form')]
    public function printInReset(): void
    {
        $this->printField('lostpassword');
    }

    /** A form that is fetched later cannot bring the script along, so it goes wherever one might appear. */
    #[Hook('wp_enqueue_scripts')]
    public function prepareForLateForms(): void
    {
        $hasComments = is_singular() && comments_open() && $this->covers('comment');
        if ($hasComments || array_diff($this->surfaces(), self::BUILT_IN) !== []) {
            self::enqueueScript();
        }
    }

    /** @param list<string> $keys */
    #[Hook('repute_settings_changed')]
    public function followSettings(array $keys): void
    {
        if (in_array('form_proof_enabled', $keys, true)) {
            $this->restart();
        }
    }

    /** A new theme may not print the field. */
    #[Hook('switch_theme')]
    public static function forgetSeen(): void
    {
        delete_option(self::SEEN);
    }

    /** The name stays, since cached pages hold it. */
    #[Hook('repute_activated')]
    public function restart(): void
    {
        $name = $this->proofName() === '' ? 'repute_' . bin2hex(random_bytes(6)) : $this->proofName();
        $this->state->set('form_proof', ['name' => $name, 'since' => $this->clock->now()]);
    }

    /** @return list<string> */
    private function surfaces(): array
    {
        return $this->settings->isOn('form_proof_enabled', unless: 'REPUTE_DISABLE_FORM_PROOF')
            ? Filtered::strings('repute_form_proof_adapters', self::BUILT_IN)
            : [];
    }

    /** @return array<array-key, mixed> For this site alone: those of a network have different themes. */
    private static function seen(): array
    {
        return (array) get_option(self::SEEN, []);
    }

    private static function enqueueScript(): void
    {
        wp_enqueue_script(self::SCRIPT, plugins_url('assets/form-proof.js', Plugin::file()), [], Plugin::VERSION, true);
        do_action('repute_form_proof_enqueued');
    }
}
