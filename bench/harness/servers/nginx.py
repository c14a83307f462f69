"""nginx with a fixed reply: the most that the machine and wrk can do together."""

from pathlib import Path
from string import Template

from harness.client import HOST, get
from harness.inputs import program
from harness.process import Daemon, free_port

# Without a master, the one worker is the process that we start, measure and stop.
CONFIG = Template("""
daemon off;
master_process off;
pid nginx.pid;
error_log stderr;
events {}
http {
    access_log off;
    keepalive_requests 1000000000;
    client_body_temp_path .;
    fastcgi_temp_path .;
    proxy_temp_path .;
    scgi_temp_path .;
    uwsgi_temp_path .;
    server {
        listen $host:$port;
        default_type application/json;
        return 200 "$reply";
    }
}
""")


class Nginx:
    def __init__(self, folder: Path, reply_size: int) -> None:
        self.port = free_port()
        # Only the size matters, and filler needs no quoting.
        config = folder / "nginx.conf"
        config.write_text(CONFIG.substitute(host=HOST, port=self.port, reply="x" * reply_size))
        self._daemon = Daemon(
            [program("nginx"), "-p", folder, "-c", config, "-e", "stderr"], folder / "nginx.log"
        )
        self.pid = self._daemon.pid

    def wait_until_ready(self) -> None:
        self._daemon.wait_until_ready(lambda: get("/").succeeds(self.port), timeout=10)

    def stop(self) -> None:
        self._daemon.stop()
