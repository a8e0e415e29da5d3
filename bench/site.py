"""One real site, crawled flat out by amble and its peers. The server counts the pages, and says
how they were sent."""

import gzip
import shutil
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path

from harness import (AMBLE, Server, Tls, Usage, copy_manuals, measure, megabytes_in, print_table,
                     serve)

# Both wgets exit with 8 when a link is dead, and a few in the manuals are.
STATUSES = (0, 8)
NOT_PAGES = r"\.(css|js|png|svg|txt|py|xml|zip|bz2|gif|ico)(\?.*)?$"
SPIDER = Path(__file__).with_name("scrapy_spider.py")


@dataclass(frozen=True)
class Transport:
    protocol: str
    is_gzipped: bool

    def __str__(self) -> str:
        return self.protocol + (", gzip" if self.is_gzipped else "")


HTTP2 = "HTTP/2.0"
TRANSPORTS = {
    "HTTP": Transport("HTTP/1.1", False),
    "HTTPS": Transport(HTTP2, False),
    "HTTPS with gzip": Transport(HTTP2, True),
}


@dataclass(frozen=True)
class Crawler:
    name: str
    command: list[object]
    # The quick ones need more, since a short run is easily disturbed.
    rounds: int
    # wget2 1.99 crashes now and then over HTTP/2.
    retries: int = 0


@dataclass(frozen=True)
class Crawl:
    usage: Usage
    pages: int
    transports: set[Transport]
    disk_megabytes: float


def crawlers(url: str, certificate: Path) -> list[Crawler]:
    """amble comes first."""
    return [
        Crawler("amble, with WARC and its database",
                [AMBLE, "crawl", "--profile", "own", "--pages-only", "--ca-file", certificate,
                 url], 9),
        Crawler("wget2, files only",
                ["wget2", "-qr", "-l100", "--max-threads=16", f"--reject-regex={NOT_PAGES}",
                 "--no-ocsp", f"--ca-certificate={certificate}", url], 9, retries=2),
        Crawler("wget, with WARC and files",
                ["wget", "-qr", "-linf", "--follow-tags=a", r"--accept-regex=(\.html|/)$",
                 "--warc-file=site", "--compression=auto", f"--ca-certificate={certificate}", url],
                1),
        Crawler("Scrapy, keeping nothing",
                ["/usr/bin/python3", "-B", "-m", "scrapy", "runspider", SPIDER,
                 "-a", f"start={url}"], 1),
    ]


def crawl(crawler: Crawler, server: Server, folder: Path) -> Crawl:
    usage = measure(crawler.command, folder, STATUSES)
    pages = [request for request in server.take_requests()
             if request.status == 200 and request.path.endswith(".html")]
    # `folder` is also the home, where amble has 17 MB that all of a user's jobs share.
    disk = megabytes_in(folder) - megabytes_in(folder / ".local")
    shutil.rmtree(folder)
    return Crawl(usage, len({page.path for page in pages}),
                 {Transport(page.protocol, page.is_gzipped) for page in pages}, disk)


def crawl_to_the_end(crawler: Crawler, server: Server, folder: Path) -> Crawl:
    for _ in range(crawler.retries):
        try:
            return crawl(crawler, server, folder)
        except RuntimeError as error:
            print(f"Running it again, since {error}", file=sys.stderr)
            server.take_requests()
            shutil.rmtree(folder)
    return crawl(crawler, server, folder)


def row(name: str, crawls: list[Crawl]) -> list[object]:
    rates = [crawl.pages / crawl.usage.cpu_seconds for crawl in crawls]
    spread = f" ({min(rates):,.0f} to {max(rates):,.0f})" if len(rates) > 1 else ""
    return [
        name,
        " and ".join(sorted({str(one) for crawl in crawls for one in crawl.transports})),
        f"{min(crawl.pages for crawl in crawls):,}",
        f"{statistics.median(rates):,.0f}{spread}",
        f"{statistics.median(crawl.usage.wall_seconds for crawl in crawls):.2f}",
        f"{max(crawl.usage.peak_megabytes for crawl in crawls):.0f}",
        f"{max(crawl.disk_megabytes for crawl in crawls):.0f}",
    ]


def compare(site: Path, tls: Tls, offered: Transport, folder: Path) -> list[list[object]]:
    gzip_directive = "gzip_static on;" if offered.is_gzipped else ""
    with serve(site, tls.directives() + gzip_directive) as server:
        field = crawlers(tls.url if offered.protocol == HTTP2 else server.url, tls.certificate)
        crawls: dict[str, list[Crawl]] = {crawler.name: [] for crawler in field}
        # Taking turns spreads any disturbance over all of them.
        for done in range(max(crawler.rounds for crawler in field)):
            for crawler in field:
                if done < crawler.rounds:
                    crawls[crawler.name].append(crawl_to_the_end(crawler, server, folder))
    if any(run.transports != {offered} for run in crawls[field[0].name]):
        raise RuntimeError(f"amble did not get every page by {offered}")
    return [row(name, runs) for name, runs in crawls.items()]


def gzip_pages(site: Path) -> Path:
    """Beforehand, so that the server's work does not disturb the crawlers."""
    for page in list(site.rglob("*.html")):
        Path(f"{page}.gz").write_bytes(gzip.compress(page.read_bytes(), 6))
    return site


def main(work: Path) -> None:
    site = gzip_pages(copy_manuals(work / "site"))
    tls = Tls.make(work)
    for name, transport in TRANSPORTS.items():
        print_table([name, "spoke", "pages", "pages a CPU second", "seconds", "peak MB", "disk MB"],
                    compare(site, tls, transport, work / "out"))
        print()
