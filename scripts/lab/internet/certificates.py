"""The lab's certificate authority."""

import ssl
from collections.abc import Iterable

from internet import FOLDER
from internet.programs import run

WORKSHOP = FOLDER / "certificates"
NEW_KEY = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc"]
# `openssl ca` wants all this, and is the only command that can backdate a certificate.
CONFIGURATION = """
[ca]
default_ca = lab
[lab]
database = issued
new_certs_dir = .
rand_serial = yes
default_md = sha256
copy_extensions = copy
policy = policy
[policy]
commonName = supplied
[req]
distinguished_name = policy
"""


class Authority:
    def __init__(self) -> None:
        self.certificate = FOLDER / "ca.pem"
        WORKSHOP.mkdir()
        (WORKSHOP / "openssl.conf").write_text(CONFIGURATION)
        (WORKSHOP / "issued").touch()
        openssl(
            *["req", "-x509", *NEW_KEY, "-subj", "/CN=Repute lab"],
            *["-addext", "basicConstraints=critical,CA:TRUE"],
            *["-addext", "keyUsage=critical,keyCertSign"],
            *["-keyout", "ca.key", "-out", str(self.certificate)],
        )

    def issue(self, kind: str, names: Iterable[str]) -> ssl.SSLContext:
        """A server's side of TLS, with a certificate that is valid or has the fault `kind`."""
        key, request, certificate = (f"{WORKSHOP}/{kind}.{end}" for end in ("key", "csr", "pem"))
        names = ["elsewhere.lab"] if kind == "misnamed" else names
        openssl(
            *["req", *NEW_KEY, "-subj", f"/CN={kind}", "-keyout", key, "-out", request],
            *["-addext", "subjectAltName=" + ",".join(f"DNS:{name}" for name in names)],
        )
        signer = ["-cert", str(self.certificate), "-keyfile", "ca.key"]
        options = {
            "valid": [*signer, "-days", "30"],
            "misnamed": [*signer, "-days", "30"],
            "expired": [*signer, "-startdate", "20200101000000Z", "-enddate", "20200201000000Z"],
            "self-signed": ["-selfsign", "-keyfile", key, "-days", "30"],
        }
        openssl("ca", "-batch", *options[kind], "-in", request, "-out", certificate)

        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificate, key)
        return context


def openssl(command: str, *arguments: str) -> None:
    run("openssl", command, "-config", "openssl.conf", *arguments, cwd=WORKSHOP)
