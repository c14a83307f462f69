<?php

declare(strict_types=1);

namespace Repute\Guard;

use Repute\Firewall\Hit;
use Repute\Firewall\Matcher;
use Repute\Firewall\Request;
use Repute\Firewall\Rules;
use Repute\Http\Origin;
use Repute\Http\Path;
use Repute\Http\RestRoute;
use Repute\Net\Address;
use Repute\Net\Proxies;
use Repute\Net\Range;

/**
 * Runs before WordPress, from the copy that Program makes, and uses nothing of it. Whatever it cannot
 * be sure of, it leaves to the engine.
 *
 * @psalm-import-type Rule from Rules
 * @psalm-import-type Scope from Matcher
 * @psalm-type Data = array{
 *     plugin: string, secret: string, enforce: bool, proxy_header: string, proxies: list<string>,
 *     whitelist: list<array{range: string, until: ?int}>, rules: array<string, Rule>, exceptions: list<Scope>,
 *     bypass_routes: list<string>, home: string, has_sub_sites: bool, rest_prefix: ?string, own: list<string>,
 *     pages: array<string, array{html: string, json: string}>,
 * }
 */
final class Guard
{
    public const PROBE = 'repute_guard_probe';
    public const REFERENCE = '%REFERENCE%';

    /** @param Data $data */
    private function __construct(private readonly Folder $folder, private readonly array $data)
    {
    }

    public static function run(string $path): void
    {
        $folder = new Folder($path);
        /** @var Data|null $data */
        $data = json_decode($folder->readData('data'), true);
        $isWebRequest = PHP_SAPI !== 'cli' && self::script() !== 'wp-cron.php';
        // Renaming the plugin's folder is the way back in, so it must stop the guard too.
        if ($isWebRequest && isset($data['plugin']) && is_file($data['plugin'])) {
            (new self($folder, $data))->check();
        }
    }

    public static function proof(string $challenge, string $secret): string
    {
        return hash_hmac('sha256', $challenge, $secret);
    }

    private function check(): void
    {
        $challenge = $_POST[self::PROBE] ?? null;
        if (is_string($challenge)) {
            self::answer(200, 'text/plain', self::proof($challenge, $this->data['secret']));
        }
        $address = $this->proxies()->client($_SERVER);
        if ($address === null) {
            return;
        }
        $context = $this->blockContext($address);
        $hit = $context === null ? $this->inspect() : null;
        if (($context ?? $hit) !== null && !$this->isWhitelisted($address)) {
            $this->refuse($address, $context ?? 'waf', $hit);
        }
    }

    private function proxies(): Proxies
    {
        return new Proxies($this->data['proxy_header'], $this->data['proxies']);
    }

    private function isWhitelisted(Address $address): bool
    {
        foreach ($this->data['whitelist'] as $entry) {
            if (self::isActive($entry['until'] ?? 0) && Range::anyContains([$entry['range']], $address)) {
                return true;
            }
        }
        return false;
    }

    private function blockContext(Address $address): ?string
    {
        $range = Range::of($address);
        $key = $range->startKey();
        foreach ($range->coveringBuckets() as $bucket) {
            $lines = [];
            $blocks = $this->folder->read('blocks-' . Folder::shardOf($bucket));
            preg_match_all("/\n$bucket (\S+) (\S+) (\d+) (\w+) ([01])/", $blocks, $lines, PREG_SET_ORDER);
            /** @var list<array{string, string, string, string, string, string}> $lines */
            foreach ($lines as [, $start, $end, $until, $context, $isManual]) {
                $covers = strcmp($start, $key) <= 0 && strcmp($key, $end) <= 0;
                if ($covers && self::isActive((int) $until) && ($isManual === '1' || !$this->mayBeSpared($address))) {
                    return $context;
                }
            }
        }
        return null;
    }

    /** Only a manual block binds editors, the site's own servers and the readers behind an unnamed proxy. */
    private function mayBeSpared(Address $address): bool
    {
        return self::hasLoginCookie()
            || $this->proxies()->isUnnamed($address, $_SERVER)
            || Range::anyContains([...$this->data['own'], $_SERVER['SERVER_ADDR'] ?? ''], $address);
    }

    private function inspect(): ?Hit
    {
        $request = Request::read($_SERVER, $_POST);
        $matcher = new Matcher($this->data['rules'], fn (): array => $this->data['exceptions']);
        $mayBeEditor = self::hasLoginCookie()
            || isset($_SERVER['HTTP_AUTHORIZATION'])
            || isset($_SERVER['PHP_AUTH_USER'])
            || self::script() === 'xmlrpc.php';
        $hit = $matcher->match($request->head(), $request->path)
            ?? ($mayBeEditor ? null : $matcher->match($request->body(), $request->path));
        return $hit === null || Path::startsWithAny($this->route() ?? '', $this->data['bypass_routes']) ? null : $hit;
    }

    private function route(): ?string
    {
        $path = Path::below($this->data['home'], Path::of($_SERVER['REQUEST_URI'] ?? '/'));
        if ($path === null || $_SERVER['SCRIPT_NAME'] !== rtrim($this->data['home'], '/') . '/index.php') {
            return null;
        }
        $resolve = fn (string $path): ?string => RestRoute::resolve($path, $this->data['rest_prefix'], $_POST + $_GET);
        $belowSubSite = (string) strstr(ltrim($path, '/'), '/');
        return $resolve($path) ?? ($this->data['has_sub_sites'] ? $resolve($belowSubSite) : null);
    }

    private function refuse(Address $address, string $context, ?Hit $hit): void
    {
        $minute = intdiv((int) $_SERVER['REQUEST_TIME'], 60);
        $identity = implode(' ', [$address->subscriber(), $context, $hit?->rule, $minute]);
        $reference = strtoupper(substr(self::proof($identity, "reference {$this->data['secret']}"), 0, 16));
        $record = fn () => (new Spool($this->folder))->append([
            'address' => (string) $address,
            'context' => $context,
            'reference' => $reference,
            'refused' => $this->data['enforce'],
            'hit' => array_map(static fn (string $text): string => substr($text, 0, 300), $hit?->details() ?? []),
            'agent' => substr($_SERVER['HTTP_USER_AGENT'] ?? '', 0, 300),
            // The cookie may be an editor's, who made a slip, or a forgery.
            'origin' => (self::hasLoginCookie() ? Origin::Unwitting : Origin::of($_SERVER))->value,
        ]);
        if (!$this->data['enforce']) {
            // If the request goes on to WordPress, the engine logs it.
            register_shutdown_function(static fn () => defined('ABSPATH') ? null : $record());
            return;
        }
        $wantsJson = $this->route() !== null || self::script() === 'admin-ajax.php';
        $page = $this->data['pages'][$context][$wantsJson ? 'json' : 'html'];
        $page = str_replace(self::REFERENCE, $reference, $page);
        $record();
        self::answer(403, $wantsJson ? 'application/json' : 'text/html', $page);
    }

    private static function answer(int $status, string $type, string $body): never
    {
        http_response_code($status);
        header("Content-Type: $type; charset=utf-8");
        header('Cache-Control: no-store, private');
        echo $body;
        exit;
    }

    /** @param int $until 0 for good. */
    private static function isActive(int $until): bool
    {
        return $until === 0 || $until > (int) $_SERVER['REQUEST_TIME'];
    }

    private static function hasLoginCookie(): bool
    {
        return str_contains($_SERVER['HTTP_COOKIE'] ?? '', 'wordpress_logged_in_');
    }

    private static function script(): string
    {
        return basename($_SERVER['SCRIPT_FILENAME']);
    }
}
