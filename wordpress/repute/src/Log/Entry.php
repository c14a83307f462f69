<?php

declare(strict_types=1);

namespace Repute\Log;

use Repute\Filtered;
use Repute\Sensors\Event;
use Repute\Storage\Row;

final class Entry
{
    /**
     * @param string $address An address, a range, or empty.
     * @param array<array-key, mixed> $details Plain text from visitors: escape it.
     */
    public function __construct(
        public readonly int $id,
        public readonly string $reference,
        public readonly int $siteId,
        public readonly int $createdAt,
        public readonly string $eventType,
        public readonly Severity $severity,
        public readonly string $address,
        public readonly array $details,
        public readonly int $occurrences,
    ) {
    }

    public static function fromRow(Row $row): self
    {
        return new self(
            $row->int('id'),
            $row->string('reference'),
            $row->int('site_id'),
            $row->time('created_at'),
            $row->string('event_type'),
            Severity::tryFrom($row->string('severity')) ?? Severity::Low,
            $row->string('address'),
            $row->json('details'),
            $row->int('occurrences'),
        );
    }

    /** An event type that has no label is shown as it is. */
    public static function label(string $eventType): string
    {
        return Event::tryFrom($eventType)?->label() ?? match ($eventType) {
            'wrong_password' => __('Wrong password', 'repute'),
            'access_denied' => __('Refused', 'repute'),
            'would_deny' => __('Would be refused', 'repute'),
            'form_refused' => __('Form refused', 'repute'),
            'throwaway_mail' => __('Throwaway mail address', 'repute'),
            'ip_blocked' => __('Blocked', 'repute'),
            'ip_unblocked' => __('Unblocked', 'repute'),
            '2fa_verified' => __('Second factor passed', 'repute'),
            '2fa_failed' => __('Second factor failed', 'repute'),
            '2fa_passkey_rejected' => __('Passkey rejected', 'repute'),
            '2fa_method_enabled' => __('Second factor added', 'repute'),
            '2fa_method_removed' => __('Second factor removed', 'repute'),
            '2fa_reset' => __('Second factor reset', 'repute'),
            default => Filtered::labels('repute_event_labels', [])[$eventType] ?? $eventType,
        };
    }
}
