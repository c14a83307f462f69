<?php

declare(strict_types=1);

namespace ReputePro\Audit;

use Repute\Clock;
use Repute\Http\Visitor;
use Repute\Settings\Settings;
use Repute\Storage\Database;
use Repute\Storage\DatabaseError;
use Repute\Storage\Text;
use WP_User;

/** Appends to the audit log. Failing to do so never fails what is being recorded. */
final class Recorder
{
    private ?string $agent = null;

    public function __construct(
        private readonly Database $database,
        private readonly Settings $settings,
        private readonly Visitor $visitor,
        private readonly Clock $clock,
    ) {
    }

    /** Names who acts for the rest of this request, where that is no user. */
    public function attributeTo(string $agent): void
    {
        $this->agent = $agent;
    }

    /** @param WP_User|null $actor Null for whoever is signed in. */
    public function add(
        Event $event,
        string $object,
        int $objectId = 0,
        Change $change = new Change(),
        ?WP_User $actor = null,
    ): void {
        // A new site gets hundreds of options and capabilities, and none is anybody's deed.
        $isFurnishing = wp_installing() && in_array($event->objectType(), ['setting', 'role', 'content'], true);
        if (!$isFurnishing && $this->settings->bool('audit_enabled')) {
            $this->append($event, $object, $objectId, $change, $actor);
        }
    }

    /** Records nothing if nothing has changed. */
    public function addChange(Event $event, string $object, int $objectId, Change $change): void
    {
        if (!$change->isEmpty()) {
            $this->add($event, $object, $objectId, $change);
        }
    }

    /** Records even while the log is switched off. */
    public function append(Event $event, string $object, int $objectId, Change $change, ?WP_User $actor = null): void
    {
        // Asked any earlier, WordPress would settle on a user before other plugins have had their say.
        $actor ??= $this->agent === null && did_action('set_current_user') > 0 ? wp_get_current_user() : new WP_User();
        try {
            $this->database->insert('audit_log', [
                'site_id' => get_current_blog_id(),
                'created_at' => $this->clock->datetime(),
                'event_type' => $event->value,
                'actor_id' => $actor->ID,
                'actor' => Text::clean($actor->exists() ? $actor->user_login : $this->agent(), 100),
                'address' => (string) $this->visitor->address(),
                'object_type' => $event->objectType(),
                'object_id' => $objectId,
                'object' => Text::clean($object, 255),
                'old_value' => Change::json($change->old),
                'new_value' => Change::json($change->new),
            ]);
        } catch (DatabaseError $error) {
            error_log("Repute could not write to its audit log: {$error->getMessage()}");
        }
    }

    /** These have a colon, which the name of no user has. */
    private function agent(): string
    {
        return $this->agent ?? match (true) {
            wp_doing_cron() => 'system:cron',
            PHP_SAPI === 'cli' => 'system:cli',
            default => '',
        };
    }
}
