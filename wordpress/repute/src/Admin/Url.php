<?php

declare(strict_types=1);

namespace Repute\Admin;

use Repute\Net\Range;

/**
 * The addresses of screens and of their actions. A screen is named by its page, such as `repute-log`.
 *
 * @psalm-type Query = array<array-key, string|int|list<string|int>>
 */
final class Url
{
    private const ACTION_FIELDS = ['action', 'action2', 'bulk_action', 'items', '_wpnonce', '_wp_http_referer'];

    /** @param Query $query */
    public static function of(string $page, array $query = []): string
    {
        return network_admin_url(self::path($page, $query));
    }

    /**
     * The screen on show, which on a network may be in one site's admin.
     *
     * @param Query $query
     */
    public static function here(array $query = []): string
    {
        return self_admin_url(self::path(self::currentPage(), $query));
    }

    /**
     * @param Query $fields
     * @param string|null $page Null for the screen on show.
     */
    public static function action(string $action, array $fields = [], ?string $page = null): string
    {
        $page ??= self::currentPage();
        $nonce = wp_create_nonce(self::nonceName($page));
        return self::of($page, ['action' => $action, ...$fields, '_wpnonce' => $nonce]);
    }

    public static function currentPage(): string
    {
        return (string) ($GLOBALS['plugin_page'] ?? '');
    }

    /** WordPress's list tables give their nonce this name, and the screen's other actions share it. */
    public static function nonceName(string $page): string
    {
        return "bulk-$page";
    }

    /** The page that the request came from, without anything that would repeat an action. */
    public static function back(): string
    {
        $origin = wp_validate_redirect((string) wp_get_raw_referer());
        return $origin === '' ? self::here() : remove_query_arg(self::ACTION_FIELDS, $origin);
    }

    /** The view that a list's form asks for: its search, filters, order and page. */
    public static function viewOf(Input $input): string
    {
        $isSet = static fn (mixed $value): bool => is_string($value) && $value !== '';
        /** @var array<array-key, string> $fields */
        $fields = array_diff_key(array_filter($input->fields, $isSet), array_flip(self::ACTION_FIELDS));
        return self::here($fields);
    }

    /**
     * Owners search the log for attacks, and the firewall reads every query. So a search `s` that is more
     * than a word or an address travels as `s_hex`.
     *
     * @param Query $query
     */
    private static function path(string $page, array $query): string
    {
        $search = $query['s'] ?? '';
        if (is_string($search) && preg_match('/^[a-z\d]*$/Di', $search) !== 1 && Range::parse($search) === null) {
            unset($query['s']);
            $query['s_hex'] = bin2hex($search);
        }
        return 'admin.php?' . http_build_query(['page' => $page, ...$query], '', '&');
    }
}
