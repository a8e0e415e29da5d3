"""What the whole-program benchmarks share: a web server, a meter and a table."""

import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(__file__).resolve().parent.parent / "build" / "release"
AMBLE = Path(os.environ.get("AMBLE", BUILD / "amble")).resolve()
PORT = 8080
TLS_PORT = 8443
MANUALS = {
    "python": Path("/usr/share/doc/python3.11/html"),
    "postgresql": Path("/usr/share/doc/postgresql-doc-15/html"),
}


@dataclass(frozen=True)
class Request:
    """A line of the server's log. Times are in seconds, to the millisecond."""

    address: str
    start: float
    end: float
    status: int
    bytes: int
    path: str
    protocol: str
    is_gzipped: bool
    is_resumed: bool


@dataclass(frozen=True)
class Server:
    """nginx, on `PORT` of every loopback address."""

    log: Path
    url: str = f"http://127.0.0.1:{PORT}/"

    def take_requests(self) -> list[Request]:
        """What was asked since the last call."""
        lines = self.log.read_text().splitlines()
        self.log.write_text("")
        return [parse_request(line) for line in lines]


@dataclass(frozen=True)
class Usage:
    """What a command cost, with the children that it waited for."""

    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float
    stdout: str


def parse_request(line: str) -> Request:
    address, end, duration, status, size, protocol, encoding, session, path = line.split(" ", 8)
    return Request(address, float(end) - float(duration), float(end), int(status), int(size), path,
                   protocol, encoding == "gzip", session == "r")


def wait_for_port(server: subprocess.Popen[bytes]) -> None:
    while server.poll() is None:
        with contextlib.suppress(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", PORT)).close()
            return
        time.sleep(0.02)
    raise RuntimeError("nginx did not start")


@contextlib.contextmanager
def serve(root: Path, directives: str = "") -> Iterator[Server]:
    """Serves a folder. `directives` go in nginx's `server` block."""
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "nginx.conf")
        temp_paths = "".join(f"{module}_temp_path {folder};"
                             for module in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        config.write_text(f"""
            daemon off;
            master_process off;
            pid {folder}/pid;
            events {{ worker_connections 16000; }}
            http {{
                include /etc/nginx/mime.types;
                {temp_paths}
                sendfile on;
                keepalive_requests 100000;
                log_format plain '$server_addr $msec $request_time $status $bytes_sent '
                                 '$server_protocol $sent_http_content_encoding '
                                 '$ssl_session_reused $uri';
                access_log {folder}/log plain;
                server {{ listen {PORT} backlog=4096; root {root}; {directives} }}
            }}""")
        with subprocess.Popen(["nginx", "-e", f"{folder}/errors", "-c", str(config)]) as nginx:
            try:
                wait_for_port(nginx)
                yield Server(Path(folder, "log"))
            finally:
                nginx.terminate()


@dataclass(frozen=True)
class Tls:
    """A chain of three, as a public site has, for 127.0.0.1 and *.bench.test."""

    # The root, for a client to trust.
    certificate: Path
    chain: Path
    key: Path
    url: str = f"https://127.0.0.1:{TLS_PORT}/"

    @staticmethod
    def make(folder: Path) -> "Tls":
        def issue(name: str, key: str, issuer: str, extension: str) -> str:
            signer = ["-CA", f"{issuer}.pem", "-CAkey", f"{issuer}.key"] if issuer else []
            subprocess.run(["openssl", "req", "-x509", "-nodes", "-subj", f"/CN={name}",
                            "-newkey", *key.split(), "-addext", extension, *signer,
                            "-out", f"{name}.pem", "-keyout", f"{name}.key"],
                           cwd=folder, check=True, capture_output=True)
            return (folder / f"{name}.pem").read_text()

        tls = Tls(folder / "root.pem", folder / "chain.pem", folder / "leaf.key")
        issue("root", "rsa:2048", "", "keyUsage=keyCertSign")
        intermediate = issue("intermediate", "rsa:2048", "root", "keyUsage=keyCertSign")
        leaf = issue("leaf", "ec -pkeyopt ec_paramgen_curve:P-256", "intermediate",
                     "subjectAltName=IP:127.0.0.1,DNS:*.bench.test")
        tls.chain.write_text(leaf + intermediate)
        return tls

    def directives(self) -> str:
        """For `serve`: HTTP/2 over TLS 1.3, on `TLS_PORT`."""
        return (f"listen {TLS_PORT} ssl http2 backlog=4096; ssl_protocols TLSv1.3;"
                f"ssl_certificate {self.chain}; ssl_certificate_key {self.key};")


def measure(command: Sequence[object], folder: Path, statuses: Sequence[int] = (0,)) -> Usage:
    """Runs a command with `folder` as its working and home folder. It must end with one of
    `statuses`. GNU time does the measuring: a child of Python would inherit its peak memory."""
    folder.mkdir(parents=True, exist_ok=True)
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder)}
    with tempfile.NamedTemporaryFile("r") as figures:
        timed = ["/usr/bin/time", "-q", "-o", figures.name, "-f", "%U %S %e %M", *map(str, command)]
        done = subprocess.run(timed, cwd=folder, env=environment, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, errors="replace")
        if done.returncode not in statuses:
            raise RuntimeError(f"{command[0]} exited with {done.returncode}:\n{done.stderr}")
        user, system, wall, kibibytes = map(float, figures.read().split())
    return Usage(user + system, wall, kibibytes * 1024 / 1e6, done.stdout)


def dangling_links(folder: str, names: list[str]) -> list[str]:
    """copytree's own option for this drops sound relative links too, such as that to jQuery."""
    return [name for name in names if not Path(folder, name).exists()]


def copy_manuals(root: Path) -> Path:
    """Makes one site of the Python and PostgreSQL manuals: about 1,700 real pages."""
    for name, source in MANUALS.items():
        shutil.copytree(source, root / name, ignore=dangling_links)
    links = "".join(f'<a href="{name}/index.html">{name}</a>' for name in MANUALS)
    (root / "index.html").write_text(f"<title>Manuals</title>{links}")
    return root


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """In Markdown, as docs/performance.md has it."""
    cells = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        print("|", " | ".join(cell.ljust(width) for cell, width in zip(row, widths)), "|",
              flush=True)
