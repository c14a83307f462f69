<?php

declare(strict_types=1);

namespace Repute\Crawlers;

use Repute\Net\Address;

final class ReverseDns
{
    private const MAX_NAMES = 3;

    /** @var array<string, list<string>|null> */
    private array $answers = [];

    /**
     * Whether the address has a name under the domain, and that name leads back to it. Anyone can give
     * their own address any name, so only the way back is proof.
     *
     * @return bool|null Null if a look-up failed.
     */
    public function confirms(Address $address, string $domain): ?bool
    {
        $names = $this->lookUp(self::reverseName($address), DNS_PTR, 'target');
        $hasFailed = $names === null;
        $isUnder = static fn (string $name): bool => str_ends_with(strtolower(".$name"), strtolower(".$domain"));
        foreach (array_slice(array_filter($names ?? [], $isUnder), 0, self::MAX_NAMES) as $name) {
            $addresses = $address->isV4() ? $this->lookUp($name, DNS_A, 'ip') : $this->lookUp($name, DNS_AAAA, 'ipv6');
            if (array_filter(array_map(Address::parse(...), $addresses ?? []), $address->equals(...)) !== []) {
                return true;
            }
            $hasFailed = $hasFailed || $addresses === null;
        }
        return $hasFailed ? null : false;
    }

    /** @return list<string>|null */
    private function lookUp(string $name, int $type, string $field): ?array
    {
        $key = "$type $name";
        if (!array_key_exists($key, $this->answers)) {
            // It warns about a failure, besides giving false. Some hosts disable it.
            /** @var list<array<string, string>>|false $records */
            $records = function_exists('dns_get_record') ? @dns_get_record("$name.", $type) : false;
            $this->answers[$key] = $records === false ? null : array_values(array_column($records, $field));
        }
        return $this->answers[$key];
    }

    private static function reverseName(Address $address): string
    {
        return $address->isV4()
            ? implode('.', array_reverse(explode('.', (string) $address))) . '.in-addr.arpa'
            : implode('.', str_split(strrev(bin2hex($address->bytes)))) . '.ip6.arpa';
    }
}
