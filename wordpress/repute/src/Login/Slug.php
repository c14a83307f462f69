<?php

declare(strict_types=1);

namespace Repute\Login;

/** The rules for the address of the hidden login page. */
final class Slug
{
    private const RESERVED = [
        'admin', 'author', 'category', 'comments', 'dashboard', 'embed', 'feed', 'files', 'index', 'login', 'page',
        'search', 'sitemap', 'tag', 'xmlrpc',
    ];

    public static function problem(string $slug): ?string
    {
        return match (true) {
            $slug === '' => null,
            preg_match('/^[a-z][a-z0-9-]{2,63}$/D', $slug) !== 1
                => __('Use 3 to 64 small letters, digits and hyphens, starting with a letter.', 'repute'),
            in_array($slug, self::RESERVED, true), str_starts_with($slug, 'wp-')
                => __('WordPress uses this address itself.', 'repute'),
            get_page_by_path($slug, 'OBJECT', ['page', 'post']) !== null,
            is_multisite() && get_id_from_blogname($slug) !== null
                => __('A page, post or site has this address already.', 'repute'),
            default => null,
        };
    }
}
