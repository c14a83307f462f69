<?php

declare(strict_types=1);

namespace Repute\Net;

use Stringable;

/**
 * A CIDR range; a single address is the narrowest one. Uses nothing of WordPress.
 *
 * No index can answer "which ranges hold this address?" from their two ends. So a range is filed in
 * a bucket, named by the whole octets (IPv6: groups) of its prefix, and an address need only look
 * into the 5 (9) buckets named by its own beginnings, however many ranges there are.
 */
final class Range implements Stringable
{
    private function __construct(
        private readonly string $first,
        private readonly string $last,
        public readonly int $prefix,
    ) {
    }

    /** Host bits are dropped. Anything malformed gives null, and so matches nothing. */
    public static function parse(string $text): ?self
    {
        $parts = explode('/', trim($text, " \t\r\n"), 2);
        $address = Address::parse($parts[0]);
        if ($address === null || !isset($parts[1])) {
            return $address === null ? null : self::of($address);
        }
        $isMapped = $address->isV4() && str_contains($parts[0], ':');
        $prefix = (int) $parts[1] - ($isMapped ? 96 : 0);
        $isValid = preg_match('/^(0|[1-9]\d{0,2})$/D', $parts[1]) === 1
            && $prefix >= 0 && $prefix <= strlen($address->bytes) * 8;
        return $isValid ? self::around($address, $prefix) : null;
    }

    public static function of(Address $address): self
    {
        return new self($address->bytes, $address->bytes, strlen($address->bytes) * 8);
    }

    public static function around(Address $address, int $prefix): self
    {
        $size = strlen($address->bytes);
        $ones = str_repeat("\xff", max(0, intdiv($prefix, 8))) . chr((0xff00 >> ($prefix % 8)) & 0xff);
        $mask = substr(str_pad($ones, $size, "\0"), 0, $size);
        return new self($address->bytes & $mask, $address->bytes | ~$mask, $prefix);
    }

    /** @param list<string> $ranges */
    public static function anyContains(array $ranges, Address $address): bool
    {
        foreach ($ranges as $range) {
            if (self::parse($range)?->contains($address) === true) {
                return true;
            }
        }
        return false;
    }

    public function contains(Address $address): bool
    {
        return strlen($address->bytes) === strlen($this->first)
            && strcmp($this->first, $address->bytes) <= 0
            && strcmp($address->bytes, $this->last) <= 0;
    }

    public function isSingle(): bool
    {
        return $this->first === $this->last;
    }

    /** The first address as text that sorts like the address, with the families apart. */
    public function startKey(): string
    {
        return self::key($this->first);
    }

    public function endKey(): string
    {
        return self::key($this->last);
    }

    public function bucket(): string
    {
        $digits = $this->digitsPerStep();
        return substr($this->startKey(), 0, 2 + intdiv($this->prefix, $digits * 4) * $digits);
    }

    /** @return list<string> The buckets of all ranges that may cover this one. */
    public function coveringBuckets(): array
    {
        $bucket = $this->bucket();
        $buckets = [];
        for ($length = 2; $length <= strlen($bucket); $length += $this->digitsPerStep()) {
            $buckets[] = substr($bucket, 0, $length);
        }
        return $buckets;
    }

    public function __toString(): string
    {
        return (string) inet_ntop($this->first) . ($this->isSingle() ? '' : "/{$this->prefix}");
    }

    private function digitsPerStep(): int
    {
        return strlen($this->first) === 4 ? 2 : 4;
    }

    private static function key(string $bytes): string
    {
        return (strlen($bytes) === 4 ? '4:' : '6:') . bin2hex($bytes);
    }
}
