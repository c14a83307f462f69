<?php

declare(strict_types=1);

namespace ReputePro\Audit\Watchers;

use Repute\Hook;
use ReputePro\Audit\Change;
use ReputePro\Audit\Event;
use ReputePro\Audit\Recorder;
use WP_Post;

/** Whatever has a screen to edit it on. Revisions keep the text, so an entry holds only its length and hash. */
final class Content
{
    public function __construct(private readonly Recorder $recorder)
    {
    }

    #[Hook('wp_insert_post')]
    #[Hook('add_attachment')]
    public function inserted(int $id, mixed $post = null, mixed $isUpdate = false): void
    {
        if ($isUpdate === false) {
            $this->compare(null, get_post($id));
        }
    }

    #[Hook('post_updated')]
    #[Hook('attachment_updated')]
    public function updated(mixed $id, mixed $after, mixed $before): void
    {
        $this->compare($before, $after);
    }

    /** Cron publishes a scheduled post without `post_updated`. */
    #[Hook('future_to_publish')]
    public function published(WP_Post $post): void
    {
        if (wp_doing_cron() && self::fields($post) !== []) {
            $change = Change::between(['status' => 'future'], ['status' => 'publish']);
            $this->recorder->add(Event::ContentChanged, $post->post_title, $post->ID, $change);
        }
    }

    #[Hook('deleted_post')]
    public function deleted(mixed $id, mixed $post = null): void
    {
        $this->compare($post, null);
    }

    private function compare(mixed $before, mixed $after): void
    {
        [$old, $new, $post] = [self::fields($before), self::fields($after), $after ?? $before];
        $isAutosave = $old !== [] && defined('DOING_AUTOSAVE') && constant('DOING_AUTOSAVE') === true;
        if (!$post instanceof WP_Post || $isAutosave) {
            return;
        }
        $event = match (true) {
            $old === [] => Event::ContentCreated,
            $new === [] => Event::ContentDeleted,
            default => Event::ContentChanged,
        };
        $summary = array_flip(['type', 'status']);
        $change = $event === Event::ContentChanged
            ? Change::between($old, $new, secret: ['password'])
            : Change::between(array_intersect_key($old, $summary), array_intersect_key($new, $summary));
        $this->recorder->addChange($event, $post->post_title, $post->ID, $change);
    }

    /** @return array<string, string> Empty for what is no content, or none yet. */
    private static function fields(mixed $post): array
    {
        $isContent = $post instanceof WP_Post
            && $post->post_status !== 'auto-draft'
            && get_post_type_object($post->post_type)?->show_ui === true;
        return !$isContent ? [] : [
            'type' => $post->post_type,
            'status' => $post->post_status,
            'title' => $post->post_title,
            'slug' => $post->post_name,
            'author_id' => $post->post_author,
            'password' => $post->post_password,
            'excerpt' => $post->post_excerpt,
            'text' => sprintf('%d bytes, %.8s', strlen($post->post_content), hash('sha256', $post->post_content)),
        ];
    }
}
