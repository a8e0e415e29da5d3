"""Adds the fixture of the workspace format that an amble writes: add_fixture.py PATH/TO/amble

It serves tests/engine/store/old_workspaces/site on a fixed port, so run it in a network namespace, as
`./dev fixture` does.
"""

import contextlib
import http.server
import os
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
import threading
from pathlib import Path

test::in_checkout("tests/engine/store/old_workspaces") = Path(__file__).resolve().parent.parent / "tests" / "old_workspaces"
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
        file = test::in_checkout("tests/engine/store/old_workspaces") / "site" / (Path(self.path).name or "index.html")
        found = file.is_file()
        body = file.read_bytes().replace(b"May", Site.month) if found else b"Not found"
        self.send_response_only(200 if found else 404)
        self.send_header("Content-Type", TYPES[file.suffix] if found else "text/plain")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET


def make_workspaces(amble: Path, folder: Path, home: Path) -> None:
    def run(job: str, *words: str) -> bytes:
        return subprocess.run(
            [amble, *words, "--dir", f"{job}.amble"],
            cwd=folder,
            env={"HOME": str(home), "PATH": os.defpath},
            stdout=subprocess.PIPE,
            check=True,
        ).stdout

    run("crawl", "crawl", START, "--delay", "0", "--max-pages", "3")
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


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


def pack(folder: Path) -> Path:
    with contextlib.closing(sqlite3.connect(folder / "crawl.amble" / "amble.sqlite")) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
    target = test::in_checkout("tests/engine/store/old_workspaces") / f"format-{version}.tar.gz"
    if target.exists():
        sys.exit(f"{target.name} exists already, and a fixture is never made again")
    with tarfile.open(target, "w:gz") as tar:
        for entry in sorted(folder.iterdir()):
            tar.add(entry, entry.name, filter=anonymous)
    return target


def main() -> None:
    amble = Path(sys.argv[1]).resolve()
    server = http.server.ThreadingHTTPServer(ADDRESS, Site)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        make_workspaces(amble, Path(folder), Path(home))
        for file in Path(folder).rglob("*"):
            if file.is_file() and folder.encode() in file.read_bytes():
                sys.exit(f"{file.name} holds a path of this machine")
        print(f"Added {pack(Path(folder)).name}")


if __name__ == "__main__":
    main()
