"""The lab's machines. The zone files repeat these addresses, and no other has a route."""

from enum import StrEnum


class Host(StrEnum):
    ROOT = "192.0.2.1"
    REGISTRY = "192.0.2.2"
    HOSTING = "192.0.2.3"
    REBINDING = "192.0.2.4"

    RESOLVER = "192.0.2.53"
    RESOLVER_IPV6 = "2001:db8::53"
    STALE_RESOLVER = "192.0.2.54"
    FILTERING_RESOLVER = "192.0.2.55"

    WEB = "203.0.113.80"
    WEB_IPV6 = "2001:db8::80"
    WEB_WITHOUT_TLS = "203.0.113.81"

    # Takes questions and connections, and never answers.
    SILENT = "203.0.113.98"
    # Every port is closed.
    DEAD = "203.0.113.99"

    PRIVATE = "10.53.0.1"
    PRIVATE_IPV6 = "fd53::1"
