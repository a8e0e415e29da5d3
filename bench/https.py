"""The web as a broad crawl meets it: many HTTPS hosts, with gzipped pages of a real size."""

import contextlib
import gzip
import shutil
import threading
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from harness import AMBLE, MANUALS, TLS_PORT, Tls, measure, print_table, serve
from name_server import host_name, serve_names

HOSTS = 200
PAGES_A_HOST = 12
PAGE_BYTES = range(50_000, 400_000)
A_BILLION_A_DAY = 1e9 / 86_400
# No connection outlasts the gap of `broad`. Closing each at once has that effect without the wait.
SERVERS = {
    "keeps its connections": "",
    "closes them, and resumes sessions": "keepalive_timeout 0;",
    "closes them, and resumes none": "keepalive_timeout 0; ssl_session_tickets off;",
}


def write_sites(root: Path) -> list[str]:
    """Gives each host pages that no other has, so that none is stored as a repeat. Returns their
    URLs."""
    manual = [path.read_bytes() for path in sorted(MANUALS["python"].rglob("*.html"))
              if path.stat().st_size in PAGE_BYTES]
    urls, sizes = [], []
    for number in range(HOSTS * PAGES_A_HOST):
        host = host_name(number % HOSTS)
        page = manual[number % len(manual)].replace(b"</title>", f" {number}</title>".encode())
        (root / host).mkdir(parents=True, exist_ok=True)
        sizes.append((len(page), (root / host / f"{number}.html.gz").write_bytes(
            gzip.compress(page, 6))))
        urls.append(f"https://{host}:{TLS_PORT}/{number}.html")
    plain, packed = (mean(column) / 1000 for column in zip(*sizes))
    print(f"{len(urls):,} pages on {HOSTS} hosts: {plain:.0f} KB each, {packed:.0f} KB gzipped.\n")
    return urls


@contextlib.contextmanager
def sample_threads(pid_file: Path) -> Iterator[dict[int, int]]:
    """Yields the CPU ticks of each thread of a process, by its id."""
    ticks: dict[int, int] = {}
    done = threading.Event()

    def sample() -> None:
        while not done.wait(0.2):
            with contextlib.suppress(OSError, ValueError):
                for thread in Path(f"/proc/{int(pid_file.read_text())}/task").iterdir():
                    fields = (thread / "stat").read_text().rpartition(")")[2].split()
                    ticks[int(thread.name)] = int(fields[11]) + int(fields[12])

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield ticks
    finally:
        done.set()
        sampler.join()


def crawl_row(work: Path, tls: Tls, directives: str) -> list[object]:
    out = work / "out"
    with serve(work / "sites/$host", f"{tls.directives()} gzip_static always; {directives}") \
            as server, serve_names() as dns, sample_threads(out / "pid") as ticks:
        usage = measure(["sh", "-c", 'echo $$ > pid; exec "$0" "$@"', AMBLE, "crawl",
                         "--seeds", work / "seeds.txt", "--pages-only", "--delay", "250ms",
                         "--max-pages-per-site", PAGES_A_HOST, "--allow-net", "127.0.0.0/8",
                         "--dns-server", dns, "--ca-file", tls.certificate], out)
        pages = [request for request in server.take_requests() if request.status == 200]
    engine_thread = ticks[int((out / "pid").read_text())] / sum(ticks.values())
    shutil.rmtree(out)
    if len(pages) != HOSTS * PAGES_A_HOST:
        raise RuntimeError(f"only {len(pages):,} pages were crawled")
    rate = len(pages) / usage.cpu_seconds
    return [f"{rate:,.0f}", f"{mean(page.is_resumed for page in pages):.0%}",
            f"{engine_thread:.0%}", f"{usage.peak_megabytes:.0f}", f"{A_BILLION_A_DAY / rate:.0f}"]


def main(work: Path) -> None:
    (work / "seeds.txt").write_text("\n".join(write_sites(work / "sites")))
    tls = Tls.make(work)
    print_table(["the server", "pages a CPU second", "resumed", "on the engine's thread", "peak MB",
                 "cores for a billion a day"],
                [[name, *crawl_row(work, tls, directives)] for name, directives in SERVERS.items()])
