<?php

declare(strict_types=1);

namespace ReputePro\Audit\Watchers;

use Repute\Hook;
use ReputePro\Audit\Change;
use ReputePro\Audit\Event;
use ReputePro\Audit\Recorder;
use wpdb;

/** Watches where roles are stored, since whoever wants to become an administrator need not call `set_role()`. */
final class Roles
{
    public function __construct(private readonly Recorder $recorder)
    {
    }

    #[Hook('add_user_meta')]
    public function beforeAdding(int $userId, mixed $key, mixed $value): void
    {
        $this->assigning($userId, $key, $value);
    }

    #[Hook('update_user_meta')]
    public function beforeUpdating(mixed $metaId, int $userId, mixed $key, mixed $value): void
    {
        $this->assigning($userId, $key, $value);
    }

    #[Hook('delete_user_meta')]
    public function beforeDeleting(mixed $metaIds, int $userId, mixed $key): void
    {
        $this->assigning($userId, $key, []);
    }

    #[Hook('granted_super_admin')]
    #[Hook('revoked_super_admin')]
    public function superAdmin(int $userId): void
    {
        $isGranted = current_action() === 'granted_super_admin';
        $this->addForUser($userId, Change::between(['super_admin' => !$isGranted], ['super_admin' => $isGranted]));
    }

    /** An entry holds the capabilities that a role lost as its old value, and those that it won as its new. */
    #[Hook('updated_option')]
    public function redefined(string $option, mixed $old, mixed $new): void
    {
        if (!self::isSiteKey($option, 'user_roles')) {
            return;
        }
        [$old, $new] = [(array) $old, (array) $new];
        foreach (array_keys($old + $new) as $role) {
            $before = self::granted(((array) ($old[$role] ?? []))['capabilities'] ?? []);
            $after = self::granted(((array) ($new[$role] ?? []))['capabilities'] ?? []);
            $this->recorder->addChange(Event::RoleChanged, (string) $role, 0, Change::between(
                ['capabilities' => array_values(array_diff($before, $after))],
                ['capabilities' => array_values(array_diff($after, $before))],
            ));
        }
    }

    private function assigning(int $userId, mixed $key, mixed $value): void
    {
        if (is_string($key) && self::isSiteKey($key, 'capabilities')) {
            $old = self::granted(get_user_meta($userId, $key, true));
            $this->addForUser($userId, Change::between(['roles' => $old], ['roles' => self::granted($value)]));
        }
    }

    private function addForUser(int $userId, Change $change): void
    {
        $user = get_userdata($userId);
        if ($user !== false) {
            $this->recorder->addChange(Event::UserRolesChanged, $user->user_login, $userId, $change);
        }
    }

    /** Whether it is that name behind the table prefix of any site. */
    private static function isSiteKey(string $key, string $name): bool
    {
        /** @var wpdb $wpdb */
        $wpdb = $GLOBALS['wpdb'];
        return preg_match('/^' . preg_quote($wpdb->base_prefix, '/') . "(\d+_)?$name$/D", $key) === 1;
    }

    /** @return list<string> */
    private static function granted(mixed $map): array
    {
        return is_array($map) ? array_map(strval(...), array_keys(array_filter($map))) : [];
    }
}
