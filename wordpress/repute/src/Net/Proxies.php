<?php

declare(strict_types=1);

namespace Repute\Net;

/** Works out who is calling from behind the site's own proxies. Uses nothing of WordPress. */
final class Proxies
{
    private const FORWARDING_HEADERS = [
        'CF-Connecting-IP', 'True-Client-IP', 'X-Forwarded-For', 'Forwarded', 'X-Real-IP',
    ];

    /**
     * @param string $header Such as `X-Forwarded-For`, or empty for none.
     * @param list<string> $ranges The peers that may set it. An empty list trusts nobody.
     */
    public function __construct(private readonly string $header, private readonly array $ranges)
    {
    }

    public function trusts(Address $address): bool
    {
        return Range::anyContains($this->ranges, $address);
    }

    /**
     * A proxy appends the peer that it saw, so the chain is believed from the right, up to the first
     * hop that is not ours. Whatever stands to the left of that is the visitor's own invention.
     *
     * @param array<array-key, mixed> $server
     */
    public function client(array $server): ?Address
    {
        $client = self::hop((string) ($server['REMOTE_ADDR'] ?? ''));
        $chain = (string) ($server['HTTP_' . strtoupper(strtr($this->header, '-', '_'))] ?? '');
        foreach (array_reverse(explode(',', $chain)) as $text) {
            $hop = self::hop($text);
            if ($client === null || $hop === null || !$this->trusts($client)) {
                break;
            }
            $client = $hop;
        }
        return $client;
    }

    /**
     * Whether a header that is not believed names someone other than the client.
     *
     * @param array<array-key, mixed> $server
     */
    public function namesAnother(Address $client, array $server): bool
    {
        foreach (self::FORWARDING_HEADERS as $header) {
            $named = (new self($header, ['0.0.0.0/0', '::/0']))->client($server) ?? $client;
            // An office's own proxy names a private address, and is the visitor as far as the site goes.
            $isTelling = $named->isPublic() || !$client->isPublic();
            if ($isTelling && !$named->equals($client) && !$this->trusts($named)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Whether the client is a proxy in the site's own network that the settings do not name. No stranger
     * can pose as one, since none has a private address.
     *
     * @param array<array-key, mixed> $server
     */
    public function isUnnamed(Address $client, array $server): bool
    {
        return !$client->isPublic() && $this->namesAnother($client, $server);
    }

    /** Takes an address with or without a port, also as the `for=` of a `Forwarded` header. */
    private static function hop(string $text): ?Address
    {
        $match = [];
        $text = preg_match('/(?:^|;)\s*for="?([^";]*)/i', $text, $match) === 1 ? $match[1] : trim($text);
        $hasPort = preg_match('/^(?|\[([^\]]+)\](?::\d+)?|([\d.]+):\d+)$/D', $text, $match) === 1;
        return Address::parse($hasPort ? $match[1] : $text);
    }
}
