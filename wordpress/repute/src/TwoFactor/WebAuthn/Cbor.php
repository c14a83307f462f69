<?php

declare(strict_types=1);

namespace Repute\TwoFactor\WebAuthn;

/** Reads the part of CBOR that authenticators write: definite lengths, and no tags or floats. */
final class Cbor
{
    private const MAX_DEPTH = 8;

    private int $offset = 0;

    public function __construct(private readonly string $bytes)
    {
    }

    /**
     * @return array<array-key, mixed>
     * @throws Rejected
     */
    public function map(): array
    {
        $isMap = ord($this->bytes[$this->offset] ?? "\0") >> 5 === 5;
        return $isMap ? (array) $this->item(1) : throw new Rejected('cbor');
    }

    /** @throws Rejected */
    public function take(int $length): string
    {
        Rejected::unless($length >= 0 && $length <= strlen($this->bytes) - $this->offset, 'cbor');
        $this->offset += $length;
        return substr($this->bytes, $this->offset - $length, $length);
    }

    /** An unsigned big-endian number of up to four bytes. */
    public function number(int $length): int
    {
        return (int) hexdec(bin2hex($this->take($length)));
    }

    /** @throws Rejected */
    public function end(): void
    {
        Rejected::unless($this->offset === strlen($this->bytes), 'cbor');
    }

    private function item(int $depth): mixed
    {
        $head = $this->number(1);
        $short = $head & 0x1f;
        Rejected::unless($depth <= self::MAX_DEPTH && $short <= 26, 'cbor');
        $argument = $short < 24 ? $short : $this->number(1 << ($short - 24));
        return match ($head >> 5) {
            0 => $argument,
            1 => ~$argument,
            2, 3 => $this->take($argument),
            4 => $this->items($argument, $depth + 1),
            5 => $this->pairs($argument, $depth + 1),
            default => match ($head) {
                0xf4 => false,
                0xf5 => true,
                0xf6 => null,
                default => throw new Rejected('cbor'),
            },
        };
    }

    /** @return list<mixed> Each item takes a byte at least, so a false count ends with the input. */
    private function items(int $count, int $depth): array
    {
        $items = [];
        while (count($items) < $count) {
            $items[] = $this->item($depth);
        }
        return $items;
    }

    /** @return array<array-key, mixed> */
    private function pairs(int $count, int $depth): array
    {
        $pairs = [];
        while (count($pairs) < $count) {
            $key = $this->item($depth);
            if (!is_int($key) && !is_string($key) || array_key_exists($key, $pairs)) {
                throw new Rejected('cbor');
            }
            $pairs[$key] = $this->item($depth);
        }
        return $pairs;
    }
}
