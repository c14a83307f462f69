<?php

declare(strict_types=1);

namespace ReputePro\Audit;

use Repute\Clock;
use Repute\Hook;
use Repute\Html;
use Repute\Privacy\Source;
use Repute\Settings\Settings;
use Repute\Storage\Listing;

/** Serves WordPress's privacy tools with the entries by or about a person. */
final class Privacy extends Source
{
    public function __construct(private readonly Trail $trail, private readonly Settings $settings)
    {
    }

    #[Hook('admin_init')]
    public function suggestPolicy(): void
    {
        if ($this->settings->bool('audit_enabled')) {
            /* translators: %d: a number of days */
            $text = __('We record logins and changes with account and IP address, for %d days.', 'repute-pro');
            $paragraph = Html::of('p', sprintf($text, $this->settings->int('audit_days')));
            wp_add_privacy_policy_content('Repute Pro', (string) $paragraph);
        }
    }

    protected function id(): string
    {
        return 'repute-audit';
    }

    protected function title(): string
    {
        return AuditScreen::title();
    }

    protected function export(string $email, int $page): array
    {
        $accounts = $this->trail->accountsOf($email);
        $listing = new Listing(page: $page, perPage: self::PAGE, descending: false);
        $records = [];
        foreach ($this->trail->page($listing, Trail::concerning($accounts))->items as $entry) {
            $fields = [];
            foreach (array_filter(self::facts($entry, $accounts)) as $name => $value) {
                $fields[] = self::field("$name", $value);
            }
            $records[$entry->id] = $fields;
        }
        return $records;
    }

    protected function erase(string $email): array
    {
        return self::erased($this->trail->erase($email));
    }

    /**
     * An entry may be about two people, and each is told only their own part.
     *
     * @param list<int> $accounts
     * @return array<string, string>
     */
    private static function facts(Entry $entry, array $accounts): array
    {
        $isActor = in_array($entry->actorId, $accounts, true);
        $isObject = $entry->objectType === 'user' && in_array($entry->objectId, $accounts, true);
        return [
            __('Time (UTC)', 'repute-pro') => Clock::format($entry->createdAt),
            __('Event', 'repute-pro') => $entry->label(),
            __('IP address', 'repute-pro') => $isActor ? $entry->address : '',
            __('Object', 'repute-pro') => $isObject || $entry->objectType !== 'user' ? $entry->object : '',
            ...($isObject ? $entry->change->describe() : []),
        ];
    }
}
