"""The manuals as many sites: what three workers and their database cost, against one process."""

import shutil
import statistics
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple, dataclass
from pathlib import Path

from harness import AMBLE, PORT, Server, copy_manuals, measure, print_table, serve
from postgres import run_postgres

ROUNDS = 3
WORKERS = 3
# Each host's pages differ from the others', so that none is stored as a repeat.
DISTINCT = "sub_filter '</title>' ' $server_addr</title>';"
TABLE_BYTES = ("SELECT sum(pg_total_relation_size(oid)) FROM pg_class "
               "WHERE relkind = 'r' AND relnamespace = 'amble'::regnamespace")
WAL_BYTES = "SELECT pg_current_wal_lsn() - '0/0'"


def sites(count: int) -> list[object]:
    return [f"http://127.10.{i // 250}.{i % 250 + 1}:{PORT}/" for i in range(count)]


CRAWLS: dict[str, list[object]] = {
    "12 whole sites, flat out": [*sites(12), "--profile", "own"],
    "500 sites, 1 s apart": [*sites(500), "--delay", "1s", "--max-pages", 15_000],
}


@dataclass(frozen=True)
class Cost:
    """Of a page that the server gave, but for the first, which counts them."""

    pages: float
    lone_ms: float
    workers_ms: float
    database_ms: float
    urls: float
    table_bytes: float
    wal_bytes: float


def pages_served(server: Server) -> int:
    """A page that was fetched twice counts once."""
    return len({(request.address, request.path) for request in server.take_requests()
                if request.status == 200})


def compare(flags: list[object], server: Server, out: Path) -> Cost:
    command = [AMBLE, "crawl", "--pages-only", *flags]
    lone = measure(command, out / "lone").cpu_seconds / pages_served(server)
    with run_postgres() as postgres, ThreadPoolExecutor(WORKERS) as pool:
        wal_before, cpu_before = postgres.number(WAL_BYTES), postgres.cpu_seconds()
        workers = [pool.submit(measure, [*command, "--cluster", postgres.url], out / str(number))
                   for number in range(WORKERS)]
        workers_cpu = sum(worker.result().cpu_seconds for worker in workers)
        # A longer crawl would pay for these two as it went.
        postgres.sql("VACUUM ANALYZE")
        postgres.sql("CHECKPOINT")
        totals = (workers_cpu * 1000, (postgres.cpu_seconds() - cpu_before) * 1000,
                  postgres.number("SELECT count(*) FROM amble.urls"), postgres.number(TABLE_BYTES),
                  postgres.number(WAL_BYTES) - wal_before)
    shutil.rmtree(out)
    pages = pages_served(server)
    return Cost(pages, lone * 1000, *(total / pages for total in totals))


def row(name: str, costs: list[Cost]) -> list[object]:
    columns: list[tuple[float, ...]] = list(zip(*map(astuple, costs)))
    middle = Cost(*(statistics.median(column) for column in columns))
    ratios = sorted(cost.workers_ms / cost.lone_ms for cost in costs)
    return [name, f"{middle.pages:,.0f}", f"{middle.lone_ms:.2f}", f"{middle.workers_ms:.2f}",
            f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})",
            f"{middle.database_ms:.2f}", f"{middle.urls:.1f}", f"{middle.table_bytes / 1000:.1f}",
            f"{middle.wal_bytes / 1000:.1f}"]


def main(work: Path) -> None:
    with serve(copy_manuals(work / "site"), DISTINCT) as server:
        rows = [row(name, [compare(flags, server, work / "out") for _ in range(ROUNDS)])
                for name, flags in CRAWLS.items()]
    print_table(["crawl", "pages", "one process, CPU ms", "workers, CPU ms", "ratio",
                 "PostgreSQL, CPU ms", "URLs queued", "tables, KB", "WAL, KB"], rows)
