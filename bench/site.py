"""One real site, crawled flat out by amble, wget and wget2. Pages are counted by the server."""

import shutil
import statistics
from dataclasses import dataclass
from pathlib import Path

from harness import AMBLE, Server, Usage, copy_manuals, measure, megabytes_in, print_table, serve

ROUNDS = 5
# Both wgets exit with 8 when a link is dead, and a few in the manuals are.
STATUSES = (0, 8)
NOT_PAGES = r"\.(css|js|png|svg|txt|py|xml|zip|bz2|gif|ico)(\?.*)?$"
CRAWLERS: dict[str, list[object]] = {
    "amble, WARC": [AMBLE, "crawl", "--profile", "own"],
    "wget, WARC and files": ["wget", "-qr", "-linf", "--follow-tags=a",
                             r"--accept-regex=(\.html|/)$", "--warc-file=site"],
    "wget2, files only": ["wget2", "-qr", "-l100", "--max-threads=16",
                          f"--reject-regex={NOT_PAGES}"],
}


@dataclass(frozen=True)
class Crawl:
    usage: Usage
    pages: int
    disk_megabytes: float


def crawl(command: list[object], server: Server, folder: Path) -> Crawl:
    usage = measure([*command, server.url], folder, STATUSES)
    pages = {request.path for request in server.take_requests()
             if request.status == 200 and request.path.endswith(".html")}
    disk = megabytes_in(folder)
    shutil.rmtree(folder)
    return Crawl(usage, len(pages), disk)


def row(name: str, crawls: list[Crawl]) -> list[object]:
    rates = [crawl.pages / crawl.usage.cpu_seconds for crawl in crawls]
    return [
        name,
        min(crawl.pages for crawl in crawls),
        f"{statistics.median(rates):,.0f} ({min(rates):,.0f} to {max(rates):,.0f})",
        f"{statistics.median(crawl.usage.wall_seconds for crawl in crawls):.2f}",
        f"{max(crawl.usage.peak_megabytes for crawl in crawls):.0f}",
        f"{max(crawl.disk_megabytes for crawl in crawls):.0f}",
    ]


def main(work: Path) -> None:
    crawls: dict[str, list[Crawl]] = {name: [] for name in CRAWLERS}
    with serve(copy_manuals(work / "site")) as server:
        # Taking turns spreads any disturbance over all three.
        for _ in range(ROUNDS):
            for name, command in CRAWLERS.items():
                crawls[name].append(crawl(command, server, work / "out"))
    print_table(["crawler", "pages", "pages a CPU second", "seconds", "peak MB", "disk MB"],
                [row(name, runs) for name, runs in crawls.items()])
