"""Each job at a usual size and at ten times that. Neither CPU time nor memory should grow more than
tenfold."""

import json
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean

import watch
from harness import AMBLE, MANUALS, PORT, TLS_PORT, Tls, Usage, measure, print_table, serve
from name_server import host_name, serve_names
from report import write_site

FACTOR = 10
PAGES_A_HOST = 3
CRAWLS: dict[str, list[str]] = {"crawl": [], "crawl --refresh": ["--refresh"]}

# What each of a job's runs cost, by its name.
Costs = dict[str, Usage]


@dataclass(frozen=True)
class Job:
    run: Callable[[Path, int], Costs]
    usual_size: int
    unit: str


def expect(what: str, done: int, asked: int) -> None:
    if done < asked:
        raise RuntimeError(f"only {done:,} of {asked:,} {what}")


def crawl_site(work: Path, pages: int) -> Costs:
    costs = {}
    with serve(write_site(work / "site", pages)) as server:
        for name, flags in CRAWLS.items():
            costs[name] = measure([AMBLE, "crawl", server.url, "--profile", "own", "--pages-only",
                                   *flags], work / "out")
            expect("pages were crawled", len(server.take_requests()), pages)
    return costs


def crawl_hosts(work: Path, hosts: int, scheme: str) -> Costs:
    """A few pages of each host, with a DNS look-up and robots.txt before them."""
    port = TLS_PORT if scheme == "https" else PORT
    seeds = work / "seeds.txt"
    seeds.write_text("".join(f"{scheme}://{host_name(i)}:{port}/\n" for i in range(hosts)))
    tls = Tls.make(work)
    distinct = "sub_filter '</title>' ' $host</title>';"
    with serve(MANUALS["postgresql"], tls.directives() + distinct) as server, serve_names() as dns:
        usage = measure([AMBLE, "crawl", "--seeds", seeds, "--max-pages-per-site", PAGES_A_HOST,
                         "--allow-net", "127.0.0.0/8", "--dns-server", dns,
                         "--ca-file", tls.certificate, "--timeout", "10m", "--pages-only"],
                        work / "out")
        pages = sum(request.status == 200 for request in server.take_requests())
    expect("pages were crawled", pages, hosts * PAGES_A_HOST)
    return {f"crawl of many hosts, {scheme.upper()}": usage}


def watch_site(work: Path, urls: int) -> Costs:
    costs = {}
    root = work / "site"
    root.mkdir()
    with serve(root, watch.DIRECTIVES) as server:
        for name in ("watch, the baseline", "watch, a later visit"):
            watch.write_sitemaps(root, server.url, name, urls // watch.URLS_EACH)
            costs[name] = measure([AMBLE, "watch", server.url, "--profile", "own", "--json"],
                                  work / "out")
            expect("URLs were listed", json.loads(costs[name].stdout)["counts"]["listed"], urls)
    return costs


def audit_site(work: Path, pages: int) -> Costs:
    with serve(write_site(work / "site", pages)) as server:
        usage = measure([AMBLE, "audit", server.url, "--no-render", "--max-pages", "none",
                         "--json"], work / "out")
    expect("pages were audited", json.loads(usage.stdout)["pages"], pages)
    return {"audit, unrendered": usage}


JOBS = [
    Job(crawl_site, 10_000, "pages"),
    Job(partial(crawl_hosts, scheme="http"), 2_000, "hosts"),
    # Only the second of these grows past the hosts that can keep their connections.
    Job(partial(crawl_hosts, scheme="https"), 500, "hosts"),
    Job(partial(crawl_hosts, scheme="https"), 1_000, "hosts"),
    Job(watch_site, 50_000, "URLs"),
    Job(audit_site, 5_000, "pages"),
]


def costs_at(job: Job, size: int, folder: Path) -> Costs:
    folder.mkdir()
    try:
        return job.run(folder, size)
    finally:
        shutil.rmtree(folder)


def growth(usual: float, large: float, digits: int) -> list[str]:
    return [f"{usual:,.{digits}f} to {large:,.{digits}f}", f"{large / usual:.1f}"]


def rows_for(job: Job, folder: Path) -> list[list[object]]:
    # The usual size runs on either side of the large one, to even out a change in the load.
    before, large, after = (costs_at(job, job.usual_size * factor, folder)
                            for factor in (1, FACTOR, 1))
    return [[name, f"{job.usual_size:,} {job.unit}",
             *growth(mean([before[name].cpu_seconds, after[name].cpu_seconds]),
                     large[name].cpu_seconds, 1),
             *growth(mean([before[name].peak_megabytes, after[name].peak_megabytes]),
                     large[name].peak_megabytes, 0)] for name in large]


def main(work: Path) -> None:
    print_table(["job", "usual size", "CPU seconds", "growth", "peak MB", "growth"],
                [row for job in JOBS for row in rows_for(job, work / "job")])
