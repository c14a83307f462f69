<?php

declare(strict_types=1);

namespace Repute\Admin\Screens;

use Repute\Admin\Access;
use Repute\Admin\AddressActions;
use Repute\Admin\Input;
use Repute\Admin\Outcome;
use Repute\Admin\Screen;
use Repute\Admin\Url;
use Repute\Admin\View\LogCells;
use Repute\Admin\View\Table;
use Repute\Admin\View\TableRow;
use Repute\Admin\View\Times;
use Repute\Admin\View\Ui;
use Repute\Clock;
use Repute\Csv\Download;
use Repute\Firewall\Exceptions;
use Repute\Guard\Importer;
use Repute\Html;
use Repute\InvalidInput;
use Repute\Log\Entry;
use Repute\Log\Log;
use Repute\Log\Severity;
use Repute\Net\Address;
use Repute\Settings\Settings;
use Repute\Storage\DatabaseError;
use Repute\Storage\Listing;
use Repute\Storage\Page;
use Repute\Storage\Text;

final class LogScreen implements Screen
{
    public function __construct(
        private readonly Log $log,
        private readonly Exceptions $exceptions,
        private readonly AddressActions $addresses,
        private readonly Importer $guardHits,
        private readonly Settings $settings,
        private readonly Times $times,
    ) {
    }

    public static function title(): string
    {
        return __('Log', 'repute');
    }

    public function actions(): array
    {
        return Access::isSiteOfNetwork()
            ? []
            : [...$this->addresses->all(), 'except' => $this->except(...), 'export' => $this->export(...)];
    }

    public function render(Input $input): Html
    {
        $this->catchUp();
        $table = new Table(
            $input,
            [
                'event_type' => __('Event', 'repute'),
                'address' => __('Address', 'repute'),
                'severity' => __('Severity', 'repute'),
                'details' => __('Details', 'repute'),
                ...(is_network_admin() ? ['site' => __('Site', 'repute')] : []),
                'created_at' => __('When', 'repute'),
                'reference' => __('Reference', 'repute'),
            ],
            ['event_type', 'address', 'created_at'],
            __('Nothing has happened yet. Failed logins, attacks and blocks will be listed here.', 'repute'),
            filters: $this->filters(),
        );
        $page = $this->page($input, $input->listing());
        $view = array_filter(['s' => $input->text('s'), 'event' => $input->text('event')]);
        $export = Url::action('export', [...$view, 'severity' => $input->text('severity')]);
        $canExport = $page->total > 0 && !Access::isSiteOfNetwork();
        return Html::join(
            Ui::intro(__('To see why a visitor was refused, search for the reference on their block page.', 'repute')),
            $table->render($page, $this->row(...), __('Search the log', 'repute')),
            $canExport ? Ui::buttons(Ui::link(__('Export', 'repute'), $export, '.button')) : null,
        );
    }

    /** A visitor may quote a reference that the guard gave out seconds ago. */
    private function catchUp(): void
    {
        try {
            if ($this->settings->bool('guard_enabled') && is_main_site()) {
                $this->guardHits->import();
            }
        } catch (DatabaseError) {
            // The spool keeps its records. The job meets the same error, and the health page shows it.
        }
    }

    /** @return Page<Entry> */
    private function page(Input $input, Listing $listing): Page
    {
        return $this->log->page(
            $listing,
            Access::isSiteOfNetwork() ? get_current_blog_id() : null,
            $input->text('event') === '' ? null : Text::clean($input->text('event'), 64),
            Severity::tryFrom($input->text('severity')),
        );
    }

    /** @return array<string, array<string, string>> */
    private function filters(): array
    {
        $types = $this->log->eventTypes(Access::isSiteOfNetwork() ? get_current_blog_id() : null);
        $events = array_combine($types, array_map(Entry::label(...), $types));
        asort($events);
        $severities = ['' => __('All severities', 'repute')];
        foreach (Severity::cases() as $severity) {
            $severities[$severity->value] = $severity->label();
        }
        return ['event' => ['' => __('All events', 'repute'), ...$events], 'severity' => $severities];
    }

    private function row(Entry $entry): TableRow
    {
        $when = $this->times->relative($entry->createdAt);
        // A phone shows only the first column until the row is opened.
        $gist = Html::of('span.repute-gist', Html::of('span.repute-address', $entry->address), ' ', $when);
        return new TableRow((string) $entry->id, [
            'event_type' => Html::join(LogCells::event($entry), $gist),
            'address' => Ui::address($entry->address),
            'severity' => LogCells::severity($entry->severity),
            'details' => LogCells::details($entry),
            'site' => is_network_admin() ? wp_specialchars_decode(self::siteName($entry->siteId), ENT_QUOTES) : null,
            'created_at' => $when,
            'reference' => Html::of('code', $entry->reference),
        ], Access::isSiteOfNetwork() ? [] : $this->links($entry));
    }

    /**
     * An anonymised row holds a whole network, which no single click should block.
     *
     * @return array<string, string>
     */
    private function links(Entry $entry): array
    {
        $address = Address::parse($entry->address);
        $links = $address === null ? [] : $this->addresses->links($address);
        return $this->exceptions->canAddFor($entry)
            ? [__('Add exception', 'repute') => Url::action('except', ['id' => $entry->id]), ...$links]
            : $links;
    }

    private static function siteName(int $id): string
    {
        return get_site($id) === null ? "#$id" : (string) get_blog_option($id, 'blogname');
    }

    private function except(Input $input): Outcome
    {
        $entry = $this->log->find($input->number('id'))
            ?? throw new InvalidInput(__('This log row no longer exists.', 'repute'));
        $this->exceptions->addFor($entry);
        $message = $entry->details['path'] === '/'
            /* translators: %s: name of a firewall rule */
            ? __('The rule %s no longer applies to the front page and its searches.', 'repute')
            /* translators: 1: name of a firewall rule, 2: a path */
            : __('The rule %1$s no longer applies to paths that start with %2$s', 'repute');
        return new Outcome(sprintf($message, (string) $entry->details['rule'], (string) $entry->details['path']));
    }

    private function export(Input $input): never
    {
        Download::send(
            'repute-log',
            ['created_at', 'reference', 'event_type', 'severity', 'address', 'occurrences', 'site_id', 'details'],
            $input->text('s'),
            fn (Listing $listing): Page => $this->page($input, $listing),
            static fn (Entry $entry): array => [
                Clock::format($entry->createdAt),
                $entry->reference,
                $entry->eventType,
                $entry->severity->value,
                $entry->address,
                $entry->occurrences,
                $entry->siteId,
                (string) wp_json_encode((object) $entry->details, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE),
            ],
        );
    }
}
