<?php

declare(strict_types=1);

namespace Repute\Firewall;

use Repute\Http\Path;

/**
 * The parts of a request that rules are matched against. Uses nothing of WordPress.
 *
 * Each part is one text: its names and values in every reading that an application might give them,
 * with a separator between them that no rule matches across.
 */
final class Request
{
    public const BODY_LIMIT = 65_536;

    private const SEPARATOR = "\x1e";

    /** A password may hold anything, and is never run or shown. */
    private const PASSWORD_FIELD = '/(?:^|[\[_-])(?:pwd|pass[12]?|passwd|passphrase)(?:$|[\]_-])|password/i';

    public readonly string $path;

    /** @param array<array-key, mixed> $fields What PHP read from a multipart body, whose bytes it does not keep. */
    public function __construct(
        private readonly string $uri,
        private readonly string $userAgent = '',
        private readonly string $contentType = '',
        private readonly string $body = '',
        private readonly array $fields = [],
    ) {
        $this->path = Path::of($uri);
    }

    /**
     * @param array<array-key, mixed> $server
     * @param array<array-key, mixed> $post
     */
    public static function read(array $server, array $post): self
    {
        $body = (string) file_get_contents('php://input', length: self::BODY_LIMIT);
        return new self(
            (string) ($server['REQUEST_URI'] ?? '/'),
            (string) ($server['HTTP_USER_AGENT'] ?? ''),
            (string) ($server['CONTENT_TYPE'] ?? ''),
            $body,
            $body === '' ? array_filter([$post, array_column($_FILES, 'full_path')]) : [],
        );
    }

    /** @return array<string, string> */
    public function head(): array
    {
        return [
            'path' => self::join([$this->path]),
            'query' => self::join(self::pairs(explode('?', $this->uri, 2)[1] ?? '', skipPasswords: false)),
            'agent' => self::join([$this->userAgent]),
        ];
    }

    /** @return array<string, string> */
    public function body(): array
    {
        if ($this->body === '' && $this->fields === []) {
            return [];
        }
        // The declared type binds PHP, but no application: any of them may read the body as JSON.
        $json = json_decode($this->body, true, 64);
        $isForm = $this->isForm();
        return ['body' => self::join([
            ...($isForm ? self::pairs($this->body, skipPasswords: true) : []),
            ...(is_array($json) ? self::leaves($json) : []),
            ...($isForm || is_array($json) ? [] : [$this->body]),
            ...self::leaves($this->fields),
        ])];
    }

    /** Whether the body is markup, which no plugin can also take for form fields or JSON. */
    public function isOnlyXml(): bool
    {
        return !$this->isForm() && str_starts_with(ltrim($this->body), '<');
    }

    private function isForm(): bool
    {
        return stripos($this->contentType, 'application/x-www-form-urlencoded') === 0;
    }

    /** @return list<string> */
    private static function pairs(string $encoded, bool $skipPasswords): array
    {
        $texts = [];
        foreach (explode('&', $encoded) as $pair) {
            $parts = array_map(urldecode(...), explode('=', $pair, 2));
            array_push($texts, ...($skipPasswords && self::isPassword($parts[0]) ? [$parts[0]] : $parts));
        }
        return $texts;
    }

    /**
     * @param array<array-key, mixed> $tree
     * @return list<string> Names and values, up to the body's limit.
     */
    private static function leaves(array $tree): array
    {
        $texts = [];
        $room = self::BODY_LIMIT;
        for ($branches = [$tree], $next = 0; isset($branches[$next]) && $room > 0; $next++) {
            foreach ($branches[$next] as $name => $value) {
                if (is_array($value)) {
                    $branches[] = $value;
                }
                $inspected = self::isPassword((string) $name) ? [$name] : [$name, $value];
                foreach (array_filter($inspected, is_string(...)) as $text) {
                    $texts[] = substr($text, 0, max(0, $room));
                    $room -= strlen($text);
                }
            }
        }
        return $texts;
    }

    private static function isPassword(string $field): bool
    {
        return preg_match(self::PASSWORD_FIELD, $field) === 1;
    }

    /** @param list<string> $texts */
    private static function join(array $texts): string
    {
        $readings = [];
        foreach (array_filter($texts) as $text) {
            array_push($readings, ...(strpbrk($text, '%&\\*') === false ? [$text] : self::readings($text)));
        }
        $parts = str_replace(self::SEPARATOR, ' ', $readings);
        return $parts === [] ? '' : self::SEPARATOR . implode(self::SEPARATOR, $parts) . self::SEPARATOR;
    }

    /** @return list<string> */
    private static function readings(string $text): array
    {
        $decoded = html_entity_decode(self::unescape(rawurldecode($text)), ENT_QUOTES | ENT_HTML5);
        // SQL reads a comment as a space, and MySQL runs what stands in one that starts with "!".
        $plain = (string) preg_replace('~/\*M?!\d*+|/\*(?:[^*]|\*(?!/)){0,200}+\*/|\*/~', ' ', $decoded);
        return array_values(array_unique([$text, $decoded, $plain]));
    }

    /** Undoes JSON's escapes, in a text that was cut short or is JSON inside another value. */
    private static function unescape(string $text): string
    {
        return (string) preg_replace_callback(
            '~\\\\(?:u00[0-7][0-9a-fA-F]|["/nrt])~',
            static fn (array $escape): string => (string) json_decode("\"$escape[0]\""),
            $text,
        );
    }
}
