<?php

declare(strict_types=1);

namespace Repute\Net;

use Stringable;

/** An IPv4 or IPv6 address. An IPv4-mapped address is its IPv4 address. Uses nothing of WordPress. */
final class Address implements Stringable
{
    private const MAPPED_PREFIX = "\0\0\0\0\0\0\0\0\0\0\xff\xff";

    /** PHP's own flags miss CGNAT. The documentation ranges count as public, as on the server. */
    private const NOT_PUBLIC = [
        '0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12',
        '192.0.0.0/24', '192.168.0.0/16', '198.18.0.0/15', '224.0.0.0/3', '::/3', '4000::/2', '8000::/1',
    ];

    /** @param string $bytes 4 or 16 of them. */
    private function __construct(public readonly string $bytes)
    {
    }

    public static function parse(string $text): ?self
    {
        $text = trim($text, " \t\r\n");
        if (filter_var($text, FILTER_VALIDATE_IP) === false) {
            return null;
        }
        $bytes = (string) inet_pton($text);
        return new self(str_starts_with($bytes, self::MAPPED_PREFIX) ? substr($bytes, 12) : $bytes);
    }

    public function isV4(): bool
    {
        return strlen($this->bytes) === 4;
    }

    public function isPublic(): bool
    {
        return !Range::anyContains(self::NOT_PUBLIC, $this);
    }

    public function equals(?self $other): bool
    {
        return $this->bytes === $other?->bytes;
    }

    /** What is counted and blocked as one visitor: an IPv6 subscriber holds a whole /64. */
    public function subscriber(): Range
    {
        return Range::around($this, $this->isV4() ? 32 : 64);
    }

    /** The /24 or /48, which no longer points to a person. */
    public function network(): Range
    {
        return Range::around($this, $this->isV4() ? 24 : 48);
    }

    public function __toString(): string
    {
        return (string) inet_ntop($this->bytes);
    }
}
