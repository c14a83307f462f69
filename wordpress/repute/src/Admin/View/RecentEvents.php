<?php

declare(strict_types=1);

namespace Repute\Admin\View;

use Repute\Admin\Url;
use Repute\Html;
use Repute\Log\Entry;
use Repute\Log\Log;
use Repute\Storage\Listing;

/** The newest few rows of the log, with a way to the rest. */
final class RecentEvents
{
    public function __construct(private readonly Log $log, private readonly Times $times)
    {
    }

    public function card(string $search = ''): Html
    {
        $row = fn (Entry $entry): array => [
            LogCells::event($entry),
            $search === '' ? Ui::address($entry->address) : LogCells::details($entry),
            $this->times->relative($entry->createdAt),
        ];
        $rows = array_map($row, $this->log->page(new Listing($search, perPage: 6))->items);
        $second = $search === '' ? __('Address', 'repute') : __('Details', 'repute');
        $link = Ui::link(__('Open the log', 'repute'), Url::of('repute-log', array_filter(['s' => $search])));
        return Ui::card(__('Latest events', 'repute'), $rows === []
            ? Html::of('p.repute-empty', __('Nothing is in the log.', 'repute'))
            : Html::join(Ui::table([__('Event', 'repute'), $second, __('When', 'repute')], $rows), Ui::buttons($link)));
    }
}
