<?php

declare(strict_types=1);

namespace ReputePro\Audit;

use Repute\Clock;
use Repute\Settings\Settings;
use Repute\Storage\Database;
use Repute\Storage\Listing;
use Repute\Storage\Page;
use Repute\Storage\Row;
use Repute\Storage\Where;

/** Reads the audit log. Only age deletes a row, and only erasure changes one. */
final class Trail
{
    private const MAX_CHOICES = 200;

    public function __construct(
        private readonly Database $database,
        private readonly Settings $settings,
        private readonly Clock $clock,
    ) {
    }

    /** @return Page<Entry> */
    public function page(Listing $listing, Where $where): Page
    {
        $where = $where->search($listing->search, 'actor', 'address', 'object', 'old_value', 'new_value');
        $sortable = ['created_at', 'event_type', 'actor'];
        return $this->database->page('audit_log', $where, $listing, $sortable, Entry::fromRow(...));
    }

    /** @return array<int, string> The names of the users who acted last, by id. */
    public function actors(): array
    {
        $sql = 'SELECT actor_id, MAX(actor) actor FROM {audit_log} WHERE actor_id > 0
            GROUP BY actor_id ORDER BY MAX(id) DESC LIMIT ?';
        $actors = [];
        foreach ($this->database->rows($sql, [self::MAX_CHOICES]) as $row) {
            $actors[$row->int('actor_id')] = $row->string('actor');
        }
        asort($actors);
        return $actors;
    }

    /** @return list<int> The sites on which something happened last. */
    public function siteIds(): array
    {
        $sql = 'SELECT site_id FROM {audit_log} GROUP BY site_id ORDER BY MAX(id) DESC LIMIT ?';
        $rows = $this->database->rows($sql, [self::MAX_CHOICES]);
        return array_map(static fn (Row $row): int => $row->int('site_id'), $rows);
    }

    /** @return list<int> The account with that address, and the deleted ones that had it. */
    public function accountsOf(string $email): array
    {
        $where = (new Where())->equals('event_type', Event::UserDeleted->value)->and('object_id > 0')
            ->search("\"email\":\"$email\"", 'old_value');
        $rows = $this->database->rows("SELECT object_id FROM {audit_log} WHERE {$where->sql}", $where->values);
        $user = get_user_by('email', $email);
        $deleted = array_map(static fn (Row $row): int => $row->int('object_id'), $rows);
        return $user === false ? $deleted : [$user->ID, ...$deleted];
    }

    /** @param list<int> $accounts */
    public static function concerning(array $accounts): Where
    {
        return new Where("(actor_id IN (?) OR object_type = 'user' AND object_id IN (?))", [$accounts, $accounts]);
    }

    /**
     * Blanks what points to the person, and keeps that something happened.
     *
     * @return bool Whether there was anything.
     */
    public function erase(string $email): bool
    {
        $accounts = $this->accountsOf($email);
        $asActor = "UPDATE {audit_log} SET actor_id = 0, actor = '', address = '' WHERE actor_id IN (?)";
        // Where no user acted, as in a sign-up or a failed login, the address may well be the person's.
        $asObject = "UPDATE {audit_log} SET object_id = 0, object = '', old_value = '{}', new_value = '{}',
            address = IF(actor = '', '', address) WHERE object_type = 'user' AND object_id IN (?)";
        $asValue = "UPDATE {audit_log} SET old_value = REPLACE(old_value, ?, '\"\"'),
            new_value = REPLACE(new_value, ?, '\"\"') WHERE object_type = 'setting'";
        $changed = $this->database->execute($asActor, [$accounts])
            + $this->database->execute($asObject, [$accounts])
            + (is_email($email) === false ? 0 : $this->database->execute($asValue, ["\"$email\"", "\"$email\""]));
        return $changed > 0;
    }

    public function purge(): void
    {
        $oldest = $this->clock->datetime(-$this->settings->int('audit_days') * 86_400);
        $this->database->purge('audit_log', 'created_at < ?', [$oldest]);
    }
}
