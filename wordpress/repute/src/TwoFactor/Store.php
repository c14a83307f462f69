<?php

declare(strict_types=1);

namespace Repute\TwoFactor;

use Closure;
use Repute\Storage\Database;
use Repute\Storage\DatabaseError;
use WP_User;
use wpdb;

/**
 * Named records of a user, in user meta. Reads go past the object cache, where a spent code could look
 * unspent, and a failure throws, since "no record" would mean "no second factor".
 */
final class Store
{
    private const PREFIX = '_repute_2fa_';
    private const LOCK_WAIT = 20;

    public function __construct(private readonly Database $database)
    {
    }

    /** @return array<array-key, mixed> Empty only if there is no such record. */
    public function get(WP_User $user, string $name): array
    {
        /** @var wpdb $wpdb */
        $wpdb = $GLOBALS['wpdb'];
        // An aggregate always gives a row, which tells a missing record from a failed query.
        $sql = "SELECT MAX(meta_value) AS json FROM {$wpdb->usermeta} WHERE user_id = ? AND meta_key = ?";
        $row = $this->database->row($sql, [$user->ID, self::PREFIX . $name])
            ?? throw new DatabaseError("Repute could not read the record '$name'.");
        return $row->string('json') === '' ? [] : ($row->json('json') ?: ['damaged' => []]);
    }

    /** @param array<array-key, mixed> $record An empty one is deleted. */
    public function set(WP_User $user, string $name, array $record): void
    {
        if ($record === $this->get($user, $name)) {
            return;
        }
        wp_cache_delete($user->ID, 'user_meta');
        $isStored = $record === []
            ? delete_user_meta($user->ID, self::PREFIX . $name)
            : update_user_meta($user->ID, self::PREFIX . $name, wp_slash(json_encode($record, JSON_THROW_ON_ERROR)));
        if ($isStored === false && $record !== $this->get($user, $name)) {
            throw new DatabaseError("Repute could not write the record '$name'.");
        }
    }

    /**
     * Keeps other requests from the user's records meanwhile. Calls may nest.
     *
     * @param Closure(): void $work
     * @throws Refused
     */
    public function exclusively(WP_User $user, Closure $work): void
    {
        if (!$this->database->locked("2fa_{$user->ID}", self::LOCK_WAIT, $work)) {
            throw Refused::wait(__('The site is busy.', 'repute'), 5);
        }
    }
}
