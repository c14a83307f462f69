<?php

declare(strict_types=1);

namespace Repute\Privacy;

use Repute\Admin\View\LogCells;
use Repute\Clock;
use Repute\Log\Entry;
use Repute\Log\Log;
use Repute\Storage\Listing;

/** The log rows about a person's account. */
final class PersonalData extends Source
{
    public function __construct(private readonly Log $log)
    {
    }

    protected function id(): string
    {
        return 'repute-log';
    }

    protected function title(): string
    {
        return __('Security log', 'repute');
    }

    protected function export(string $email, int $page): array
    {
        $user = get_user_by('email', $email);
        $listing = new Listing(page: $page, perPage: self::PAGE, descending: false);
        $records = [];
        foreach ($user === false ? [] : $this->log->page($listing, userId: $user->ID)->items as $entry) {
            $records[$entry->id] = self::fields($entry);
        }
        return $records;
    }

    protected function erase(string $email): array
    {
        $user = get_user_by('email', $email);
        return self::erased($user !== false && $this->log->anonymiseUser($user->ID) > 0);
    }

    /** @return list<array{name: string, value: string}> */
    private static function fields(Entry $entry): array
    {
        $fields = [
            self::field(__('Time (UTC)', 'repute'), Clock::format($entry->createdAt)),
            self::field(__('Event', 'repute'), Entry::label($entry->eventType)),
            self::field(__('IP address', 'repute'), $entry->address),
        ];
        foreach (LogCells::readable($entry) as $name => $value) {
            $fields[] = self::field($name, $value);
        }
        return $fields;
    }
}
