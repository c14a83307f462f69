<?php

declare(strict_types=1);

namespace Repute\Log;

use Repute\Clock;
use Repute\Http\Visitor;
use Repute\Net\Address;
use Repute\Net\Range;
use Repute\Settings\Settings;
use Repute\Storage\Database;
use Repute\Storage\Listing;
use Repute\Storage\Page;
use Repute\Storage\Text;
use Repute\Storage\Where;

/** Security events. Repeats within a minute share a row, so that a flood cannot fill the table. */
final class Log
{
    /** Details that tell repeats apart. Each has few possible values. */
    private const DISTINGUISHING = ['context', 'rule', 'surface', 'kind'];

    /** Details that survive anonymisation. */
    private const IMPERSONAL = ['context', 'rule', 'surface', 'kind', 'group', 'count', 'threshold'];

    public function __construct(
        private readonly Database $database,
        private readonly Settings $settings,
        private readonly Visitor $visitor,
        private readonly Clock $clock,
    ) {
    }

    /**
     * @param array<string, int|string> $details Never a password, code or key.
     * @param int $userId Whom it concerns, which lets the privacy tools find the row.
     * @param string|null $reference One that the visitor has been shown already.
     * @return string The reference that finds the row.
     */
    public function add(
        string $eventType,
        Address|Range|null $address,
        Severity $severity = Severity::Low,
        array $details = [],
        int $userId = 0,
        ?string $reference = null,
        int $occurrences = 1,
    ): string {
        $site = get_current_blog_id();
        $subject = (string) ($address instanceof Address ? $address->subscriber() : $address);
        $identity = [$eventType, $subject, $site, $userId, wp_array_slice_assoc($details, self::DISTINGUISHING)];
        $reference ??= strtoupper(substr(wp_hash(serialize([$identity, intdiv($this->clock->now(), 60)])), 0, 16));
        $clean = static fn (int|string $value): int|string => is_int($value) ? $value : Text::clean($value, 300);
        // A job or an administrator may write a row about someone else, and their headers are not that visitor's.
        $isVisitor = $address instanceof Address && $address->equals($this->visitor->address());
        $json = self::json(array_map($clean, [...$details, ...($isVisitor ? $this->headers() : [])]));
        $now = $this->clock->datetime();
        $this->database->tryExecute(
            'INSERT INTO {logs}
                (reference, site_id, created_at, event_type, severity, address, user_id, details, occurrences)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
             ON DUPLICATE KEY UPDATE occurrences = occurrences + VALUES(occurrences)',
            [$reference, $site, $now, $eventType, $severity->value, (string) $address, $userId, $json, $occurrences],
        );
        return $reference;
    }

    public function find(int $id): ?Entry
    {
        $row = $this->database->row('SELECT * FROM {logs} WHERE id = ?', [$id]);
        return $row === null ? null : Entry::fromRow($row);
    }

    /**
     * The listing's search covers address, reference and details.
     *
     * @return Page<Entry>
     */
    public function page(
        Listing $listing,
        ?int $siteId = null,
        ?string $eventType = null,
        ?Severity $severity = null,
        ?int $userId = null,
    ): Page {
        $address = Address::parse($listing->search);
        $text = substr(self::json(Text::clean($listing->search, 200)), 1, -1);
        $where = (new Where())
            ->equals('address', $address === null ? null : (string) $address)
            ->search($address === null ? $text : '', 'address', 'reference', 'details')
            ->equals('site_id', $siteId)
            ->equals('event_type', $eventType)
            ->equals('severity', $severity?->value)
            ->equals('user_id', $userId);
        $sortable = ['created_at', 'event_type', 'address', 'occurrences'];
        return $this->database->page('logs', $where, $listing, $sortable, Entry::fromRow(...));
    }

    /** @return list<string> Those that occur in the log. */
    public function eventTypes(?int $siteId = null): array
    {
        $where = (new Where())->equals('site_id', $siteId);
        $rows = $this->database->rows("SELECT DISTINCT event_type FROM {logs} WHERE {$where->sql}", $where->values);
        return array_map(static fn ($row): string => $row->string('event_type'), $rows);
    }

    /** @return int The number of rows changed. */
    public function anonymiseUser(int $userId): int
    {
        return $userId > 0 ? $this->anonymise(new Where('user_id = ?', [$userId])) : 0;
    }

    public function purge(): void
    {
        $before = fn (string $days): array => [$this->clock->datetime(-$this->settings->int($days) * 86_400)];
        $this->database->purge('logs', 'created_at < ?', $before('log_days'));
        $this->anonymise(new Where('created_at < ?', $before('anonymise_days')));
    }

    private function anonymise(Where $where): int
    {
        $total = 0;
        do {
            $sql = "SELECT * FROM {logs} WHERE anonymised = 0 AND {$where->sql} LIMIT 500";
            $entries = array_map(Entry::fromRow(...), $this->database->rows($sql, $where->values));
            foreach ($entries as $entry) {
                $network = (string) Address::parse(explode('/', $entry->address)[0])?->network();
                $details = (string) json_encode(wp_array_slice_assoc($entry->details, self::IMPERSONAL));
                $total += $this->database->execute(
                    'UPDATE {logs} SET anonymised = 1, user_id = 0, address = ?, details = ? WHERE id = ?',
                    [$network, $details, $entry->id],
                );
            }
        } while ($entries !== []);
        return $total;
    }

    /** Details and the text to find in them are spelled alike, and a slash as it is in a range. */
    private static function json(mixed $value): string
    {
        return (string) json_encode($value, JSON_UNESCAPED_SLASHES);
    }

    /** @return array<string, string> */
    private function headers(): array
    {
        return array_map(stripslashes(...), array_filter([
            'user_agent' => $this->settings->bool('log_user_agents') ? $_SERVER['HTTP_USER_AGENT'] ?? '' : '',
            'referrer' => $this->settings->bool('log_referrers') ? explode('?', $_SERVER['HTTP_REFERER'] ?? '')[0] : '',
        ]));
    }
}
