<?php

declare(strict_types=1);

namespace Repute\Reports;

use Repute\Clock;
use Repute\Net\Address;
use Repute\Storage\Database;
use Repute\Storage\Listing;
use Repute\Storage\Page;
use Repute\Storage\Text;
use Repute\Storage\Where;

/** Reports on their way to the server. */
final class Queue
{
    /** A claim that is not settled by then belonged to a process that died. */
    private const CLAIM_SECONDS = 600;
    private const KEEP_SECONDS = 7 * 86_400;
    private const WAITING = ['pending', 'processing'];

    public function __construct(private readonly Database $database, private readonly Clock $clock)
    {
    }

    public function add(Address $address, ReportType $type, string $categoryIds, string $comment): void
    {
        $this->database->insert('api_queue', [
            'site_id' => get_current_blog_id(),
            'address' => (string) $address,
            'subscriber' => (string) $address->subscriber(),
            'report_type' => $type->value,
            'category_ids' => $categoryIds,
            'comment' => Text::clean($comment, 255),
            'status' => Status::Pending->value,
            'last_error' => '',
            'created_at' => $this->clock->datetime(),
            'due_at' => $this->clock->datetime(),
        ]);
    }

    /** Whether such a report is waiting or was queued within the cooldown, for IPv6 on any of the /64. */
    public function has(Address $address, ReportType $type, int $cooldownSeconds): bool
    {
        return $this->database->row(
            'SELECT id FROM {api_queue} WHERE subscriber = ? AND report_type = ?
             AND (status IN (?) OR created_at > ?)',
            [(string) $address->subscriber(), $type->value, self::WAITING, $this->clock->datetime(-$cooldownSeconds)],
        ) !== null;
    }

    /** Takes the oldest report that is due. Of two processes that want the same one, only one gets it. */
    public function claim(): ?Report
    {
        $isClaimed = $this->database->execute(
            'UPDATE {api_queue} SET id = LAST_INSERT_ID(id), status = ?, due_at = ?
             WHERE status IN (?) AND due_at <= ? AND created_at > ? ORDER BY id LIMIT 1',
            [
                Status::Processing->value,
                $this->clock->datetime(self::CLAIM_SECONDS),
                self::WAITING,
                $this->clock->datetime(),
                $this->clock->datetime(-self::KEEP_SECONDS),
            ],
        ) === 1;
        $row = $isClaimed ? $this->database->row('SELECT * FROM {api_queue} WHERE id = LAST_INSERT_ID()') : null;
        return $row === null ? null : Report::fromRow($row);
    }

    public function settle(Report $report, Status $status, int $tries, string $error = '', int $waitSeconds = 0): void
    {
        $this->database->execute(
            'UPDATE {api_queue} SET status = ?, tries = ?, last_error = ?, due_at = ? WHERE id = ?',
            [$status->value, $tries, Text::clean($error, 255), $this->clock->datetime($waitSeconds), $report->id],
        );
    }

    /** Revives one failed report, or all of them. Returns how many. */
    public function retry(?int $id = null): int
    {
        $where = (new Where())->equals('status', Status::Failed->value)->equals('id', $id);
        return $this->database->execute(
            "UPDATE {api_queue} SET status = ?, tries = 0, due_at = ? WHERE {$where->sql}",
            [Status::Pending->value, $this->clock->datetime(), ...$where->values],
        );
    }

    /** Drops the accusation that has not left yet, if there is one. */
    public function withdraw(Address $address): void
    {
        $this->database->execute(
            'DELETE FROM {api_queue} WHERE subscriber = ? AND report_type = ? AND status <> ?',
            [(string) $address->subscriber(), ReportType::Negative->value, Status::Completed->value],
        );
    }

    public function remove(int $id): bool
    {
        return $this->database->execute('DELETE FROM {api_queue} WHERE id = ?', [$id]) > 0;
    }

    /** @return Page<Report> */
    public function page(Listing $listing, ?Status $status = null): Page
    {
        $where = (new Where())
            ->equals('status', $status?->value)
            ->search($listing->search, 'address', 'comment', 'last_error');
        $sortable = ['created_at', 'address', 'status', 'tries'];
        return $this->database->page('api_queue', $where, $listing, $sortable, Report::fromRow(...));
    }

    public function count(Status $status): int
    {
        return $this->database->number('SELECT COUNT(*) FROM {api_queue} WHERE status = ?', [$status->value]);
    }

    /** When the oldest report that is still waiting was queued. */
    public function waitingSince(): ?int
    {
        $sql = 'SELECT MIN(created_at) AS oldest FROM {api_queue} WHERE status IN (?)';
        return $this->database->row($sql, [self::WAITING])?->optionalTime('oldest');
    }

    public function purge(): void
    {
        $this->database->purge('api_queue', 'created_at <= ?', [$this->clock->datetime(-self::KEEP_SECONDS)]);
    }
}
