"""A node is lost in the middle of a report, with the change log locked in its name."""

import os
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from drills.kit.cable import Cable
from drills.kit.ground import PATIENCE, Ground
from drills.kit.traffic import report, stranger, unknown
from harness.process import wait_until
from harness.results import Figure, Table

# While the gate has a row, it holds up a report at the moment that its comment names.
GATE = """
    CREATE TABLE gate ();
    CREATE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        WHILE EXISTS (SELECT FROM gate) LOOP PERFORM pg_sleep(0.05); END LOOP;
        RETURN NULL;
    END $$;
    CREATE TRIGGER early AFTER INSERT ON reports
        FOR EACH ROW WHEN (NEW.comment = 'before') EXECUTE FUNCTION wait_at_gate();
    CREATE CONSTRAINT TRIGGER late AFTER INSERT ON reports INITIALLY DEFERRED
        FOR EACH ROW WHEN (NEW.comment = 'during') EXECUTE FUNCTION wait_at_gate();
"""
AT_THE_GATE = "SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'"


def drill(ground: Ground) -> Table:
    postgres = ground.postgres()
    cable = Cable(postgres.port)
    ground.callback(cable.close)
    idle = ground.size(full=10, short=3)
    urls = [postgres.url_at(cable.port), postgres.url]
    lost, other = ground.nodes(urls, [f"postgres.idle_transaction={idle}s"])
    key = lost.new_key()
    postgres.sql(GATE)

    def lose(
        how: str, begin: Callable[[], None], end: Callable[[], None], moment: str
    ) -> list[Figure]:
        address, name = stranger(ground), f"{how} {moment} its commit"
        held = lost.post("/report", {"ip": address, "categories": [18], "comment": moment}, key)
        postgres.sql("INSERT INTO gate DEFAULT VALUES")
        with ThreadPoolExecutor() as pool:
            reply = pool.submit(held.exchange, lost.port)
            wait_until(lambda: bool(postgres.sql(AT_THE_GATE)), "a report at the gate", PATIENCE)
            begin()
            postgres.sql("DELETE FROM gate")

            later = stranger(ground)
            write = report(other, later, key)
            stall = wait_until(lambda: write.succeeds(other.port), "the log to be free", PATIENCE)
            end()
            status = reply.result().status

        wait_until(lambda: not unknown(lost, [later], key), "the node to follow again", PATIENCE)
        wait_until(lambda: write.succeeds(lost.port), "the node to write again", PATIENCE)
        is_stored = other.data(other.get(f"/reports/{address}", key))["reports"] != []
        known = [not unknown(node, [address], key) for node in (lost, other)]
        wrong = sum(each != (moment == "during") for each in [is_stored, *known]) + (status != 503)
        note = f"answered {status}, {'stored' if is_stored else 'not stored'}"
        return [
            ground.timing(f"{name}: the other node writes after", stall, at_most=idle + 1),
            Figure(f"{name}: memories out of step", wrong, at_most=0, note=note),
        ]

    def signalling(which: signal.Signals) -> Callable[[], None]:
        return lambda: os.kill(lost.pid, which)

    return Table(
        "A node that is lost while it has the change log",
        [
            *lose("Frozen", signalling(signal.SIGSTOP), signalling(signal.SIGCONT), "before"),
            *lose("Cut off", cable.cut, cable.mend, "before"),
            *lose("Cut off", cable.cut, cable.mend, "during"),
        ],
    )
