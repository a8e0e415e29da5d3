"""Many hosts at once: how much of the polite ceiling is used, and what a long queue costs."""

import collections
import itertools
import json
import shutil
from pathlib import Path

from harness import AMBLE, MANUALS, PORT, Request, Usage, measure, megabytes_in, print_table, serve

# Each host's pages differ from the others', so that none is stored as a repeat.
DISTINCT = "sub_filter '</title>' ' $server_addr</title>';"


def crawl(work: Path, hosts: int, *flags: object) -> Usage:
    seeds = work / "seeds.txt"
    seeds.write_text("".join(f"http://127.10.{i // 250}.{i % 250 + 1}:{PORT}/\n"
                             for i in range(hosts)))
    return measure([AMBLE, "crawl", "--seeds", seeds, "--allow-net", "127.0.0.0/8", "--json",
                    "--pages-only", *flags], work / "out")


def shortest_gap(requests: list[Request]) -> float:
    by_host = collections.defaultdict(list)
    for request in requests:
        by_host[request.address].append(request)
    return min(later.start - earlier.end
               for own in by_host.values() for earlier, later in itertools.pairwise(own))


def paced_row(work: Path, hosts: int, gap: int, seconds: int) -> list[object]:
    with serve(MANUALS["postgresql"], DISTINCT) as server:
        usage = crawl(work, hosts, "--delay", gap, "--max-time", seconds)
        requests = server.take_requests()
    shutil.rmtree(work / "out")
    return [f"{hosts:,}", f"{gap} s", f"{seconds} s", f"{len(requests):,}",
            f"{len(requests) / (hosts * seconds / gap):.2f}", f"{shortest_gap(requests):.3f} s",
            f"{usage.cpu_seconds:.1f}", f"{usage.peak_megabytes:.0f}"]


def memory_row(work: Path, hosts: int) -> list[object]:
    """Under `broad`, with every site waiting out its first gap."""
    with serve(MANUALS["postgresql"], DISTINCT):
        usage = crawl(work, hosts, "--profile", "broad", "--contact", "me@site.test",
                      "--max-time", 40)
    shutil.rmtree(work / "out")
    return [f"{hosts:,}", f"{usage.peak_megabytes:.0f}"]


def queue_rows(work: Path) -> list[list[object]]:
    """10,000 home pages of 1,000 links each, and then the same command again."""
    (work / "site").mkdir()
    links = "".join(f'<a href="/articles/{i}/a-title-of-the-usual-length.html">{i}</a>'
                    for i in range(1000))
    (work / "site/index.html").write_text(f"<title>Home</title>{links}")
    rows: list[list[object]] = []
    with serve(work / "site", DISTINCT):
        for name in ("first run", "resuming"):
            usage = crawl(work, 10_000, "--delay", "15s", "--max-pages", 10_000)
            rows.append([name, f"{json.loads(usage.stdout)['queued']:,}",
                         f"{usage.cpu_seconds:.1f}", f"{usage.peak_megabytes:.0f}",
                         f"{megabytes_in(work / 'out'):.0f}"])
    return rows


def main(work: Path) -> None:
    print_table(["hosts", "gap", "time", "requests", "share of ceiling", "shortest gap",
                 "CPU seconds", "peak MB"],
                [paced_row(work, 2000, 1, 20)])
    print()
    print_table(["sites", "peak MB"], [memory_row(work, 1000), memory_row(work, 30_000)])
    print()
    print_table(["", "URLs queued", "CPU seconds", "peak MB", "disk MB"], queue_rows(work))
