"""Adds the fixtures of the formats that an amble writes: add_fixture.py PATH/TO/amble

One is of workspaces and one of a cluster's databases. A fixture that exists is never made again.
It uses fixed ports, so run it in a network namespace, as `./dev fixture` does.
"""

import contextlib
import http.server
import os
import re
import socket
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent.parent / "tests/engine/store/old_workspaces"
CLUSTER_FIXTURES = FIXTURES.parents[2] / "cluster/schema/old_clusters"
SERVER = "postgresql://amble@127.0.0.1"
ADDRESS = ("127.0.0.1", 8080)
START = "http://127.0.0.1:8080/"
TYPES = {".html": "text/html; charset=utf-8", ".txt": "text/plain", ".xml": "application/xml"}
TABLES = {
    "crawl": ["pages", "links", "requests", "sites", "dead-links"],
    "watch": ["pages", "changes", "requests", "sites"],
    "audit": ["pages", "links", "requests", "sites", "findings"],
}


class Site(http.server.BaseHTTPRequestHandler):
    month = b"May"

    def do_GET(self) -> None:
        file = FIXTURES / "site" / (Path(self.path).name or "index.html")
        found = file.is_file()
        body = file.read_bytes().replace(b"May", Site.month) if found else b"Not found"
        self.send_response_only(200 if found else 404)
        self.send_header("Content-Type", TYPES[file.suffix] if found else "text/plain")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET


def run_in(folder: Path, *words: str | Path) -> bytes:
    environment = {"HOME": str(folder.parent / "home"), "PATH": os.defpath}
    return subprocess.check_output(words, cwd=folder, env=environment)


def make_workspaces(amble: Path, folder: Path) -> Path:
    def run(job: str, *words: str) -> bytes:
        return run_in(folder, amble, *words, "--dir", f"{job}.amble")

    run("crawl", "crawl", START, "--delay", "0", "--pages-only", "--max-pages", "3")
    Site.month = b"April"
    run("watch", "watch", START, "--delay", "0")
    Site.month = b"May"
    run("watch", "watch", START, "--delay", "0")
    run("audit", "audit", START, "--no-render")
    for job, tables in TABLES.items():
        run(job, "search", "bracken")
        expected = folder / "expected" / job
        expected.mkdir(parents=True)
        for table in tables:
            flags = ["--with-text"] if table == "pages" else []
            (expected / f"{table}.jsonl").write_bytes(run(job, "export", table, *flags))
    # They are large, and each run writes them afresh.
    for page in folder.glob("*.amble/*.html"):
        page.unlink()
    with contextlib.closing(sqlite3.connect(folder / "crawl.amble" / "amble.sqlite")) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
    return FIXTURES / f"format-{version}.tar.gz"


@contextlib.contextmanager
def postgres(data: Path) -> Iterator[None]:
    tools = max(Path("/usr/lib/postgresql").glob("*/bin/initdb")).parent
    # PostgreSQL refuses to run as root.
    as_nobody = ["unshare", "--map-user=65534", "--map-group=65534"]
    run_in(data.parent, *as_nobody, tools / "initdb", "-D", data, "-Uamble", "-Atrust", "-EUTF8",
           "--no-locale", "--no-sync")
    command = [*as_nobody, f"{tools}/postgres", "-D", str(data), "-F", "-k", "",
               "--log_min_messages=panic"]
    with subprocess.Popen(command) as server:
        try:
            while server.poll() is None and subprocess.call(["pg_isready", "-qd", SERVER]):
                time.sleep(0.1)
            yield
        finally:
            server.terminate()


def make_clusters(amble: Path, folder: Path) -> Path:
    workers = folder.parent / "workers"
    workers.mkdir()

    def run(job: str, *words: str) -> bytes:
        return run_in(workers, amble, *words, "--cluster", f"{SERVER}/{job}",
                      "--dir", f"{job}.amble")

    def save(name: str, text: bytes) -> None:
        text = text.replace(bytes(folder.parent), b"/srv/amble")
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        machine = rb"\b" + re.escape(socket.gethostname().encode()) + rb"\b"
        (folder / name).write_bytes(re.sub(machine, b"worker-1", text))

    with postgres(folder.parent / "postgres"):
        run_in(folder, "psql", f"{SERVER}/postgres",
               "-cCREATE DATABASE crawl", "-cCREATE DATABASE watch")
        run("crawl", "crawl", START, "--delay", "0", "--max-pages", "3")
        for Site.month in (b"April", b"May"):
            run("watch", "watch", START, "--delay", "0")
        for job in ("crawl", "watch"):
            for table in TABLES[job]:
                save(f"expected/{job}/{table}.jsonl", run(job, "export", table))
            save(f"{job}.sql", run_in(folder, "pg_dump", f"{SERVER}/{job}"))
        version = run_in(folder, "psql", f"{SERVER}/crawl", "-Atc", "TABLE amble.version")
    return CLUSTER_FIXTURES / f"schema-{int(version)}.tar.gz"


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def pack(folder: Path, target: Path) -> None:
    for file in folder.rglob("*"):
        if file.is_file() and bytes(folder.parent) in file.read_bytes():
            sys.exit(f"{file.name} holds a path of this machine")
    with tarfile.open(target, "x:gz") as tar:
        for entry in sorted(folder.iterdir()):
            tar.add(entry, entry.name, filter=anonymous)


def main() -> None:
    amble = Path(sys.argv[1]).resolve()
    server = http.server.ThreadingHTTPServer(ADDRESS, Site)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for make in (make_workspaces, make_clusters):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch) / "fixture"
            folder.mkdir()
            (Path(scratch) / "home").mkdir()
            target = make(amble, folder)
            if target.exists():
                print(f"{target.name} exists already")
            else:
                pack(folder, target)
                print(f"Added {target.name}")


if __name__ == "__main__":
    main()
