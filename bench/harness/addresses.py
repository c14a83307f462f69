"""Reproducible public addresses, a tenth of them IPv6. They are data, and are never contacted."""

import random
from collections.abc import Iterator
from functools import cached_property
from ipaddress import IPv4Address, IPv6Address
from itertools import islice

# Every /8 with a special-purpose part is left out whole.
IPV4_BLOCKS = [octet for octet in range(1, 224) if octet not in {10, 100, 127, 169, 172, 192, 198}]
# The /16s of large access networks, for which geo databases have entries.
IPV6_BLOCKS = [0x2003, 0x2409, 0x2601, 0x2804, 0x2A02]

# Enough that no cache, the processor's included, holds the addresses that a load asks about.
WORKING_SET = 200_000


class Population:
    """The addresses that the servers hold, and an endless supply of others."""

    def __init__(self, size: int) -> None:
        self._addresses = _distinct_addresses()
        self.known = list(islice(self._addresses, size))

    def stranger(self) -> str:
        """An address that has not come up before."""
        return next(self._addresses)

    def sample(self, count: int) -> list[str]:
        """Up to `count` known addresses, in an order unrelated to the one they were stored in."""
        return random.Random(count).sample(self.known, min(count, len(self.known)))

    @cached_property
    def half_known(self) -> list[str]:
        pairs = ((known, self.stranger()) for known in self.sample(WORKING_SET // 2))
        return [address for pair in pairs for address in pair]


def _distinct_addresses() -> Iterator[str]:
    chance = random.Random(0)
    seen: set[int] = set()
    while True:
        address: IPv4Address | IPv6Address
        if len(seen) % 10 == 9:
            address = IPv6Address(chance.choice(IPV6_BLOCKS) << 112 | chance.getrandbits(112))
        else:
            address = IPv4Address(chance.choice(IPV4_BLOCKS) << 24 | chance.getrandbits(24))
        if int(address) not in seen:
            seen.add(int(address))
            yield str(address)
