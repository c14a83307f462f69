<?php

declare(strict_types=1);

namespace Repute\Admin\View;

use Closure;
use Repute\Admin\Input;
use Repute\Admin\Url;
use Repute\Html;
use Repute\Storage\Page;
use WP_List_Table;

// phpcs:disable PSR1.Methods.CamelCapsMethodName -- WordPress names the methods.

/** One page of a list as WordPress shows its own: with search, filters, sorting, paging and bulk actions. */
final class Table extends WP_List_Table
{
    /**
     * @param array<string, string> $columns Headings by id. The first holds a row's actions.
     * @param list<string> $sortable
     * @param string $emptyText What to say while the list has no rows at all.
     * @param array<string, string> $bulkActions Labels by action.
     * @param array<string, array<array-key, string>> $filters For each field of the query, labels by value.
     *     The first, with an empty value, stands for all.
     */
    public function __construct(
        private readonly Input $input,
        private readonly array $columns,
        array $sortable,
        private readonly string $emptyText,
        private readonly array $bulkActions = [],
        private readonly array $filters = [],
    ) {
        parent::__construct(['plural' => Url::currentPage()]);
        $order = array_map(static fn (string $id): array => [$id, false], array_combine($sortable, $sortable));
        $this->_column_headers = [$this->get_columns(), [], $order, (string) array_key_first($columns)];
    }

    /**
     * @template T
     * @param Page<T> $page
     * @param Closure(T): TableRow $row
     */
    public function render(Page $page, Closure $row, string $searchLabel): Html
    {
        if ($page->total === 0 && !$this->isNarrowed()) {
            return Html::of('div.repute-card', Html::of('p.repute-empty', $this->emptyText));
        }
        $this->items = array_map($row, $page->items);
        $perPage = $this->input->listing()->perPage;
        // Given a page past the end, WordPress would redirect, and it is too late for that.
        $pages = max((int) ceil($page->total / $perPage), $page->total > 0 ? $this->input->listing()->page : 0);
        $this->set_pagination_args(['total_items' => $page->total, 'per_page' => $perPage, 'total_pages' => $pages]);
        $controls = Html::printedBy(function () use ($searchLabel): void {
            // It is the only way to tell search_box() what was searched for.
            $_REQUEST['s'] = addslashes($this->input->text('s'));
            $this->search_box($searchLabel, 'repute');
            $this->display();
        });
        return Html::of('form.repute-list', $controls)
            ->with(['method' => 'post', 'action' => Url::here()]);
    }

    /** @return array<string, string> */
    public function get_columns(): array
    {
        $checkbox = $this->bulkActions === [] ? [] : ['cb' => '<input type="checkbox">'];
        return [...$checkbox, ...array_map(esc_html(...), $this->columns)];
    }

    public function no_items(): void
    {
        Html::of('p.repute-empty', __('Nothing matches.', 'repute'))->print();
    }

    /** @return array<string, string> */
    protected function get_bulk_actions(): array
    {
        return array_map(esc_html(...), $this->bulkActions);
    }

    protected function extra_tablenav(mixed $which): void
    {
        if ($which !== 'top' || $this->filters === []) {
            return;
        }
        $controls = [];
        foreach ($this->filters as $name => $labels) {
            $controls[] = Form::select($name, $labels, $this->input->text($name))->with(['aria-label' => $labels['']]);
        }
        $controls[] = Html::of('button.button', __('Filter', 'repute'));
        Html::of('div.alignleft.actions.repute-filters', ...$controls)->print();
    }

    protected function column_cb(mixed $item): string
    {
        /** @var TableRow $item */
        /* translators: %s: an address or the number of a row */
        $label = sprintf(__('Select %s', 'repute'), $item->key);
        return (string) Form::input('checkbox', 'items[]', $item->key)->with(['aria-label' => $label]);
    }

    protected function column_default(mixed $item, mixed $column_name): string
    {
        /** @var TableRow $item */
        return (string) Html::join($item->cells[$column_name] ?? null);
    }

    protected function handle_row_actions(mixed $item, mixed $column_name, mixed $primary): string
    {
        /** @var TableRow $item */
        if ($column_name !== $primary || $item->actions === []) {
            return parent::handle_row_actions($item, (string) $column_name, (string) $primary);
        }
        $links = [];
        foreach ($item->actions as $label => $url) {
            $links['repute-' . count($links)] = (string) Ui::link($label, $url);
        }
        return $this->row_actions($links);
    }

    private function isNarrowed(): bool
    {
        return implode('', array_map($this->input->text(...), ['s', ...array_keys($this->filters)])) !== '';
    }
}
