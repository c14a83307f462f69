<?php

declare(strict_types=1);

namespace Repute\Admin\Screens;

use Repute\Admin\AddressActions;
use Repute\Admin\Import;
use Repute\Admin\Input;
use Repute\Admin\ListEditor;
use Repute\Admin\Outcome;
use Repute\Admin\Screen;
use Repute\Admin\Url;
use Repute\Admin\View\Form;
use Repute\Admin\View\Table;
use Repute\Admin\View\TableRow;
use Repute\Admin\View\Times;
use Repute\Admin\View\Ui;
use Repute\Blocks\Whitelist;
use Repute\Blocks\WhitelistEntry;
use Repute\Clock;
use Repute\Csv\Download;
use Repute\Html;
use Repute\Http\Visitor;

final class WhitelistScreen implements Screen
{
    public function __construct(
        private readonly Whitelist $whitelist,
        private readonly ListEditor $editor,
        private readonly AddressActions $addresses,
        private readonly Visitor $visitor,
        private readonly Times $times,
    ) {
    }

    public static function title(): string
    {
        return __('Whitelist', 'repute');
    }

    public function actions(): array
    {
        return [
            'whitelist' => $this->addresses->all()['whitelist'],
            'remove' => $this->remove(...),
            'import' => fn (): Outcome => Import::run($this->editor->whitelist(...)),
            'export' => $this->export(...),
        ];
    }

    public function render(Input $input): Html
    {
        $table = new Table(
            $input,
            [
                'range_start' => __('Address', 'repute'),
                'note' => __('Note', 'repute'),
                'created_at' => __('Added', 'repute'),
                'expires_at' => __('Ends', 'repute'),
            ],
            ['range_start', 'created_at', 'expires_at'],
            __('The whitelist is empty. Add your office, or a service that monitors the site.', 'repute'),
            ['remove' => __('Remove', 'repute')],
        );
        $button = Form::button(__('Add', 'repute'), 'whitelist', isPrimary: true);
        $form = AddressActions::form($input, __('Note', 'repute'), '', $button);
        return Html::join(
            Ui::intro(__('These addresses are never counted, refused or reported.', 'repute')),
            Ui::card(__('Add to the whitelist', 'repute'), $form, $this->ownAddress()),
            $table->render($this->whitelist->page($input->listing()), $this->row(...), __('Search entries', 'repute')),
            Import::form($input, 'note'),
        );
    }

    /** Behind an unknown proxy the address is everybody's, so it is not offered. */
    private function ownAddress(): ?Html
    {
        $own = $this->visitor->address();
        if ($own === null || $this->visitor->isBehindUnknownProxy() || $this->whitelist->covers($own)) {
            return null;
        }
        $fields = ['address' => (string) $own->subscriber(), 'note' => __('My address', 'repute')];
        return Ui::hint(
            /* translators: %s: an address */
            sprintf(__('Your address is %s.', 'repute'), $own) . ' ',
            Ui::link(__('Add my address', 'repute'), Url::action('whitelist', $fields)),
        );
    }

    private function row(WhitelistEntry $entry): TableRow
    {
        $range = (string) $entry->range;
        return new TableRow($range, [
            'range_start' => Ui::address($range),
            'note' => $entry->note,
            'created_at' => $this->times->relative($entry->createdAt),
            'expires_at' => $this->times->relative($entry->until),
        ], [__('Remove', 'repute') => Url::action('remove', ['items' => [$range]])]);
    }

    private function remove(Input $input): Outcome
    {
        if ($input->text('confirmed') === '') {
            $this->editor->requireOwnAccessWithout(array_map(ListEditor::range(...), $input->selection()));
        }
        return AddressActions::forEach($input, $this->editor->removeFromWhitelist(...));
    }

    private function export(Input $input): never
    {
        Download::send(
            'repute-whitelist',
            ['address', 'note', 'expires_at', 'created_at'],
            $input->text('s'),
            $this->whitelist->page(...),
            static fn (WhitelistEntry $entry): array => [
                (string) $entry->range,
                $entry->note,
                Clock::format($entry->until),
                Clock::format($entry->createdAt),
            ],
        );
    }
}
