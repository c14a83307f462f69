"""The HTTP and HTTPS hosts."""

import socket
import ssl
from http.client import parse_headers, responses

from internet import pages
from internet.certificates import Authority
from internet.hosts import Host
from internet.listener import listen


def start(authority: Authority) -> None:
    tls = tls_by_name(authority)

    def answer_securely(connection: socket.socket) -> None:
        with tls.wrap_socket(connection, server_side=True) as secured:
            answer(secured)

    for host in (Host.WEB, Host.WEB_IPV6):
        listen(host, 80, answer)
        listen(host, 443, answer_securely)
    listen(Host.WEB_WITHOUT_TLS, 80, answer)
    for port in (80, 443):
        listen(Host.SILENT, port, ignore)


def tls_by_name(authority: Authority) -> ssl.SSLContext:
    """Shows each client the certificate that the pages of the host it asks for call for."""
    kinds = {page.host: page.certificate for page in pages.PAGES}
    contexts = {
        kind: authority.issue(kind, [host for host in kinds if kinds[host] == kind])
        for kind in set(kinds.values())
    }

    def choose(connection: ssl.SSLSocket | ssl.SSLObject, host: str | None, _: object) -> None:
        connection.context = contexts[kinds.get(host or "", "valid")]

    contexts["valid"].sni_callback = choose
    return contexts["valid"]


def answer(connection: socket.socket) -> None:
    with connection.makefile("rb") as request:
        method, _, rest = request.readline().decode().partition(" ")
        host = parse_headers(request)["Host"]
    scheme = "https" if isinstance(connection, ssl.SSLSocket) else "http"
    page = pages.find(f"{scheme}://{host}{rest.partition(' ')[0]}")

    # Many real servers treat HEAD differently, so a check must not rely on it.
    status = 405 if method != "GET" else 301 if page.to else page.status
    headers = {"Content-Type": page.type, "Connection": "close", **page.headers}
    if page.to:
        headers["Location"] = page.to
    if not page.endless:
        headers["Content-Length"] = str(len(page.content))
    lines = [f"HTTP/1.1 {status} {responses[status]}", *map(": ".join, headers.items()), "", ""]

    connection.sendall("\r\n".join(lines).encode() + page.content)
    while page.endless:
        connection.sendall(page.content * 100)


def ignore(connection: socket.socket) -> None:
    while connection.recv(4096):
        pass
