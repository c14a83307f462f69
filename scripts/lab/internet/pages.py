"""What the web hosts serve. Each table in `web/*.toml` is a page, and is named by its URL."""

import tomllib
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from internet import SOURCE


@dataclass(frozen=True)
class Page:
    # May hold `*`.
    url: str
    status: int = 200
    type: str = "text/html"
    # Makes the page a permanent redirect.
    to: str | None = None
    headers: dict[str, str] = field(default_factory=dict)
    body: str = ""
    # In `web/files`, in place of `body`.
    file: str | None = None
    # Repeats the body until the client hangs up.
    endless: bool = False
    # Or `expired`, `misnamed` or `self-signed`.
    certificate: str = "valid"

    @property
    def host(self) -> str:
        return self.url.split("/")[2]

    @property
    def content(self) -> bytes:
        return (SOURCE / "web/files" / self.file).read_bytes() if self.file else self.body.encode()


PAGES = [
    Page(url, **fields)
    for file in sorted(SOURCE.glob("web/*.toml"))
    for url, fields in tomllib.loads(file.read_text()).items()
]


def find(url: str) -> Page:
    return next((page for page in PAGES if fnmatchcase(url, page.url)), Page(url, status=404))
