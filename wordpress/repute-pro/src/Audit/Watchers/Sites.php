<?php

declare(strict_types=1);

namespace ReputePro\Audit\Watchers;

use Repute\Hook;
use ReputePro\Audit\Change;
use ReputePro\Audit\Event;
use ReputePro\Audit\Recorder;
use WP_Site;

/** The sites of a network. */
final class Sites
{
    private const FIELDS = ['domain', 'path', 'public', 'archived', 'mature', 'spam', 'deleted'];

    public function __construct(private readonly Recorder $recorder)
    {
    }

    #[Hook('wp_insert_site')]
    #[Hook('wp_delete_site')]
    public function createdOrDeleted(WP_Site $site): void
    {
        $event = current_action() === 'wp_insert_site' ? Event::SiteCreated : Event::SiteDeleted;
        $this->recorder->add($event, $site->domain . $site->path, (int) $site->blog_id);
    }

    #[Hook('wp_update_site')]
    public function changed(WP_Site $new, WP_Site $old): void
    {
        $change = Change::between(self::fields($old), self::fields($new));
        $this->recorder->addChange(Event::SiteChanged, $new->domain . $new->path, (int) $new->blog_id, $change);
    }

    /** @return array<string, mixed> */
    private static function fields(WP_Site $site): array
    {
        /** @var array<string, mixed> */
        return array_intersect_key(get_object_vars($site), array_flip(self::FIELDS));
    }
}
