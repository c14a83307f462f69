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
use Repute\Blocks\Block;
use Repute\Blocks\Blocklist;
use Repute\Blocks\Kind;
use Repute\Clock;
use Repute\Csv\Download;
use Repute\Html;
use Repute\Log\Entry;
use Repute\Storage\Listing;
use Repute\Storage\Page;

final class BlocksScreen implements Screen
{
    public function __construct(
        private readonly Blocklist $blocklist,
        private readonly ListEditor $editor,
        private readonly AddressActions $addresses,
        private readonly Times $times,
    ) {
    }

    public static function title(): string
    {
        return __('Blocks', 'repute');
    }

    public function actions(): array
    {
        return [
            ...$this->addresses->all(),
            'import' => fn (): Outcome => Import::run($this->editor->block(...)),
            'export' => $this->export(...),
        ];
    }

    public function render(Input $input): Html
    {
        $kinds = ['' => __('All kinds', 'repute')];
        foreach (Kind::cases() as $kind) {
            $kinds[$kind->value] = $kind->label();
        }
        $table = new Table(
            $input,
            [
                'range_start' => __('Address', 'repute'),
                'kind' => __('Kind', 'repute'),
                'reason' => __('Reason', 'repute'),
                'created_at' => __('Blocked', 'repute'),
                'blocked_until' => __('Ends', 'repute'),
            ],
            ['range_start', 'kind', 'created_at', 'blocked_until'],
            __('Nobody is blocked. Attackers appear here as soon as a sensor catches them.', 'repute'),
            ['unblock' => __('Unblock', 'repute')],
            ['kind' => $kinds],
        );
        $page = $this->blocklist->page($input->listing(), Kind::tryFrom($input->text('kind')));
        $button = Form::button(_x('Block', 'verb', 'repute'), 'block', isPrimary: true);
        return Html::join(
            Ui::intro(__('These addresses cannot open any page of the site.', 'repute')),
            Ui::card(__('Add a block', 'repute'), AddressActions::form($input, __('Reason', 'repute'), '24', $button)),
            $table->render($page, $this->row(...), __('Search blocks', 'repute')),
            Import::form($input, 'reason'),
        );
    }

    private function row(Block $block): TableRow
    {
        $range = (string) $block->range;
        return new TableRow($range, [
            'range_start' => Ui::address($range),
            'kind' => Ui::badge($block->kind->label()),
            'reason' => $block->kind === Kind::Manual ? $block->reason : Entry::label($block->reason),
            'created_at' => $this->times->relative($block->createdAt),
            'blocked_until' => $this->times->relative($block->until),
        ], [
            __('Unblock', 'repute') => Url::action('unblock', ['items' => [$range]]),
            _x('Whitelist', 'verb', 'repute') => Url::action('whitelist', ['address' => $range]),
        ]);
    }

    private function export(Input $input): never
    {
        Download::send(
            'repute-blocks',
            ['address', 'reason', 'expires_at', 'kind', 'created_at'],
            $input->text('s'),
            fn (Listing $listing): Page => $this->blocklist->page($listing, Kind::tryFrom($input->text('kind'))),
            static fn (Block $block): array => [
                (string) $block->range,
                $block->reason,
                Clock::format($block->until),
                $block->kind->value,
                Clock::format($block->createdAt),
            ],
        );
    }
}
