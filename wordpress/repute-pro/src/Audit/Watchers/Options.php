<?php

declare(strict_types=1);

namespace ReputePro\Audit\Watchers;

use Repute\Filtered;
use Repute\Hook;
use Repute\Settings\Schema;
use Repute\Settings\Type;
use ReputePro\Audit\Change;
use ReputePro\Audit\Event;
use ReputePro\Audit\Recorder;

/** Repute's settings, and the options on a list: other options change by the minute, or hold passwords. */
final class Options
{
    private const WATCHED = [
        'siteurl', 'home', 'blogname', 'blogdescription', 'admin_email', 'new_admin_email', 'users_can_register',
        'default_role', 'WPLANG', 'timezone_string', 'permalink_structure', 'blog_public', 'show_on_front',
        'page_on_front', 'page_for_posts', 'default_comment_status', 'default_ping_status', 'comment_moderation',
        'comment_registration', 'comment_previously_approved', 'wp_page_for_privacy_policy', 'auto_update_plugins',
        'auto_update_themes', 'auto_update_core_major', 'site_name', 'registration', 'add_new_users',
        'upload_filetypes', 'allowedthemes', 'menu_items',
    ];

    public function __construct(private readonly Recorder $recorder)
    {
    }

    #[Hook('added_option')]
    #[Hook('add_site_option')]
    public function added(string $name, mixed $value): void
    {
        $this->updated($name, '', $value);
    }

    #[Hook('updated_option')]
    public function updated(string $name, mixed $old, mixed $new): void
    {
        // On a single site, a network's option is also announced as an ordinary one.
        $isEcho = !is_multisite() && str_ends_with((string) current_action(), '_site_option');
        if (!$isEcho && in_array($name, Filtered::strings('repute_audit_options', self::WATCHED), true)) {
            $change = Change::between(['value' => $old], ['value' => $new]);
            $this->recorder->addChange(Event::SettingChanged, $name, 0, $change);
        }
    }

    #[Hook('update_site_option')]
    public function updatedForNetwork(string $name, mixed $new, mixed $old): void
    {
        $this->updated($name, $old, $new);
    }

    /**
     * @param list<string> $keys
     * @param array<string, mixed> $old
     * @param array<string, mixed> $new
     */
    #[Hook('repute_settings_changed')]
    public function reputeChanged(array $keys, array $old, array $new): void
    {
        $secret = array_keys(array_column((new Schema())->all(), 'type', 'key'), Type::Secret, true);
        // Switching the log off is the last thing that it records.
        if ($old['audit_enabled'] === true || $new['audit_enabled'] === true) {
            $this->recorder->append(Event::SettingChanged, 'Repute', 0, Change::between($old, $new, $secret));
        }
    }

    #[Hook('repute_whitelist_changed')]
    public function whitelistChanged(string $range, bool $isAdded): void
    {
        $change = Change::between(['whitelist' => $isAdded ? '' : $range], ['whitelist' => $isAdded ? $range : '']);
        $this->recorder->add(Event::SettingChanged, 'Repute', 0, $change);
    }
}
