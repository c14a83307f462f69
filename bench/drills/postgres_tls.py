"""A node speaks TLS to PostgreSQL, and only to the server that it means."""

from pathlib import Path

from drills.kit.ground import Ground
from drills.kit.traffic import report
from harness import BenchError
from harness.process import output_of
from harness.results import Figure, Table

NEW_CERTIFICATE = "openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256"
ENCRYPTED = """SELECT bool_and(ssl) FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)
               WHERE application_name = 'repute'"""


def drill(ground: Ground) -> Table:
    postgres = ground.postgres()
    folder = postgres.folder
    ours, theirs = _certificate(folder, "ours"), _certificate(folder, "theirs")
    as_server = ["basicConstraints=CA:FALSE", "subjectAltName=DNS:localhost"]
    options = [word for extension in as_server for word in ("-addext", extension)]
    certificate = _certificate(folder, "server", "-CA", "ours.pem", "-CAkey", "ours.key", *options)
    key = certificate.with_suffix(".key")
    postgres.hand_over(key)

    def url(host: str, query: str) -> str:
        return f"postgres://postgres@{host}:{postgres.port}/postgres?{query}"

    def refusal(name: str, database: str, cause: str) -> Figure:
        try:
            ground.idle_node(database).command("account", "list")
        except BenchError as error:
            if cause not in str(error):
                raise
            return Figure(name, 0, at_most=0, note=cause)
        return Figure(name, 1, at_most=0)

    verified = url("localhost", f"sslrootcert={ours}")
    figures = [refusal("Connections to a server without TLS", verified, "does not support TLS")]
    postgres.stop()
    postgres.settings += ["ssl=on", f"ssl_cert_file={certificate}", f"ssl_key_file={key}"]
    postgres.start()
    for name, host, query, cause in [
        ("with another CA", "localhost", f"sslrootcert={theirs}", "UnknownIssuer"),
        ("with the system's CAs", "localhost", "sslmode=verify-full", "UnknownIssuer"),
        ("under another name", "127.0.0.1", f"sslrootcert={ours}", "not valid for name"),
        (
            "with `require` and another CA",
            "localhost",
            f"sslmode=require&sslrootcert={theirs}",
            "UnknownIssuer",
        ),
    ]:
        figures.append(refusal(f"Connections {name}", url(host, query), cause))
    ground.idle_node(url("127.0.0.1", f"sslmode=verify-ca&sslrootcert={ours}")).command(
        "account", "list"
    )

    node = ground.node(verified)
    report(node, "203.0.113.7", node.key).send(node.port)
    in_clear = int(postgres.sql(ENCRYPTED) != "t")
    figures.append(Figure("Connections of a serving node in clear", in_clear, at_most=0))
    return Table("PostgreSQL over TLS", figures)


def _certificate(folder: Path, name: str, *options: str) -> Path:
    files = ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
    output_of([*NEW_CERTIFICATE.split(), *files, *options], cwd=folder)
    return folder / f"{name}.pem"
