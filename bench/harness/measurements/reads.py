"""Every read endpoint at two sizes: no request may cost time in proportion to the database."""

from collections.abc import Iterable

from harness import BenchError, progress
from harness.addresses import Population
from harness.load import Load
from harness.results import Figure, Table, ratio, rounded
from harness.rig import Rig
from harness.servers.repute import Repute

SETTINGS = ["quotas.statistics_per_minute=unlimited"]
# The reply itself grows with the database, so it has no target.
LIST = "`/blacklist`"
WITHOUT_PARAMETERS = [
    "/stats-public",
    "/statistics",
    "/attack-map-data",
    "/trends",
    "/categories",
    "/verify-key",
    "/blacklist-categories",
    "/blacklist-stats",
]


def measure(rig: Rig) -> Table:
    tenth = Population(rig.plan.addresses // 10)
    small = _loads(rig.reported_repute(tenth, SETTINGS), tenth)
    large = _loads(rig.reported_repute(rig.population, SETTINGS), rig.population)
    sizes = f"{len(tenth.known):,}", f"{rig.plan.addresses:,}"

    figures, errors = [], 0
    for name in large:
        progress(name)
        few, many = rig.interleave({sizes[0]: small[name], sizes[1]: large[name]}).values()
        errors += few.errors + many.errors
        note = f"{rounded(few.per_second)}/s, then {rounded(many.per_second)}/s"
        slowdown = ratio(few.per_second, many.per_second)
        figures.append(Figure(name, slowdown, "x", at_most=None if name == LIST else 2, note=note))
    return Table(
        f"How much slower a read is at {sizes[1]} addresses than at {sizes[0]}",
        [*figures, Figure("Errors", errors, at_most=0)],
    )


def _loads(server: Repute, population: Population) -> dict[str, Load]:
    mixed = population.half_known
    known = population.sample(len(mixed))
    facts = [server.data(server.check(address)) for address in known[:100]]
    if not server.data(server.get("/blacklist")):
        raise BenchError("the blacklist is empty, so reading it would prove nothing")

    def gets(path: str, values: Iterable[str]) -> Load:
        return Load(server, [server.get(path.format(value)) for value in values])

    def searches(by: str, queries: set[str], fallback: str = "") -> dict[str, Load]:
        name = f"`/search-public` by {by}"
        if not queries:
            return {f"{name} (no geo data to match)": gets("/search-public?q={}", [fallback])}
        load = gets("/search-public?q={}", sorted(queries))
        if not server.data(load.requests[0])["results"]:
            raise BenchError(f"{load.requests[0].path} finds nothing")
        return {name: load}

    # A whole /8 fills the page at both sizes, which keeps the replies comparable.
    prefixes = {address.partition(".")[0] + "." for address in known if "." in address}
    countries = {fact["countryCode"] for fact in facts if fact["countryCode"]}
    networks = {f"AS{fact['asn']}" for fact in facts if fact["asn"]}
    return {
        "`/check`": gets("/check?ip={}", mixed),
        "`/check` with `include_reports`": gets("/check?ip={}&include_reports=true", mixed),
        "`/check-public`": gets("/check-public?ip={}", mixed),
        "`/bulk-check`": Load(server, server.bulk_checks(mixed)),
        "`/reports/{ip}`": gets("/reports/{}", known),
        **searches("prefix", prefixes),
        **searches("country", countries, fallback="DE"),
        **searches("AS", networks, fallback="AS64500"),
        **{f"`{path}`": Load(server, [server.get(path)]) for path in WITHOUT_PARAMETERS},
        # An account may only download a few lists at once.
        LIST: Load(server, [server.get("/blacklist")], connections=1),
    }
