<?php

declare(strict_types=1);

namespace Repute\Admin;

/** The addresses of screens and of their actions. A screen is named by its page, such as `repute-log`. */
final class Url
{
    /** @param array<string, string|int|list<string|int>> $query */
    public static function of(string $page, array $query = []): string
    {
        return network_admin_url('admin.php?' . http_build_query(['page' => $page, ...$query], '', '&'));
    }

    /**
     * @param array<string, string|int|list<string|int>> $fields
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
        $screen = self_admin_url('admin.php?page=' . self::currentPage());
        $origin = wp_validate_redirect((string) wp_get_raw_referer());
        return $origin === '' ? $screen : self::withoutAction($origin);
    }

    public static function withoutAction(string $url): string
    {
        $fields = ['action', 'action2', 'bulk_action', 'filter_action', 'items', '_wpnonce', '_wp_http_referer'];
        return remove_query_arg($fields, $url);
    }
}
