"""Looking one address up."""

from statistics import mean

from harness.load import Load
from harness.results import Figure, Table, rates_and_latencies, ratio
from harness.rig import Rig


def measure(rig: Rig) -> Table:
    repute, crowdsec = rig.repute, rig.crowdsec
    checks = [repute.check(address) for address in rig.population.half_known]
    look_ups = [crowdsec.look_up(address) for address in rig.population.half_known]
    reply_size = round(mean(len(check.send(repute.port)) for check in checks[:100]))
    nginx = rig.nginx(reply_size)

    outcomes = rig.interleave(
        {
            "Repute": Load(repute, checks),
            "nginx": Load(nginx, checks),
            "CrowdSec": Load(crowdsec, look_ups),
        }
    )
    ours = outcomes["Repute"]

    def against(peer: str, target: float, note: str) -> Figure:
        value = ratio(ours.per_second, outcomes[peer].per_second)
        return Figure(f"Repute against {peer}", value, "x", at_least=target, note=note)

    return Table(
        "Checks, half of them for a known address",
        [
            *rates_and_latencies(outcomes),
            against("nginx", 0.7, f"a fixed reply of {reply_size} bytes"),
            against("CrowdSec", 15, "its indexed query"),
            Figure(
                "p99 against nginx's", ratio(ours.p99_ms, outcomes["nginx"].p99_ms), "x", at_most=3
            ),
            Figure("Repute's errors", ours.errors, at_most=0),
        ],
    )
