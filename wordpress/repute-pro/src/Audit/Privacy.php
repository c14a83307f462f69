<?php

declare(strict_types=1);

namespace ReputePro\Audit;

use Repute\Clock;
use Repute\Hook;
use Repute\Html;
use Repute\Settings\Settings;
use Repute\Storage\Listing;

/** Serves WordPress's privacy tools with the entries by or about a person. */
final class Privacy
{
    private const PAGE = 200;

    public function __construct(private readonly Trail $trail, private readonly Settings $settings)
    {
    }

    #[Hook('wp_privacy_personal_data_exporters')]
    public function addExporter(mixed $exporters): mixed
    {
        $ours = ['exporter_friendly_name' => AuditScreen::title(), 'callback' => $this->export(...)];
        return [...(array) $exporters, 'repute-audit' => $ours];
    }

    #[Hook('wp_privacy_personal_data_erasers')]
    public function addEraser(mixed $erasers): mixed
    {
        $erase = fn (string $email): array => [
            'items_removed' => $this->trail->erase($email),
            'items_retained' => false,
            'messages' => [],
            'done' => true,
        ];
        $ours = ['eraser_friendly_name' => AuditScreen::title(), 'callback' => $erase];
        return [...(array) $erasers, 'repute-audit' => $ours];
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

    /** @return array{data: list<array<string, mixed>>, done: bool} */
    private function export(string $email, int $page = 1): array
    {
        $accounts = $this->trail->accountsOf($email);
        $listing = new Listing(page: $page, perPage: self::PAGE, descending: false);
        $items = [];
        foreach ($this->trail->page($listing, Trail::concerning($accounts))->items as $entry) {
            $data = [];
            foreach (array_filter(self::facts($entry, $accounts)) as $name => $value) {
                $data[] = ['name' => $name, 'value' => esc_html($value)];
            }
            $group = ['group_id' => 'repute-audit', 'group_label' => AuditScreen::title()];
            $items[] = [...$group, 'item_id' => "repute-audit-$entry->id", 'data' => $data];
        }
        return ['data' => $items, 'done' => count($items) < self::PAGE];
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
