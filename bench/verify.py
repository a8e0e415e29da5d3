"""`amble verify` and `amble why` on a log of a million requests.

A real crawl reads each site's robots.txt and home page. Its log is then extended, in SQL, with
requests that keep the pace, and last with one that robots.txt disallows.
"""

import json
import sqlite3
import statistics
from pathlib import Path

from harness import AMBLE, PORT, measure, print_table, serve

REQUESTS = 1_000_000
ROUNDS = 3
RULES = [*(f"Disallow: /section-{i}/" for i in range(90)),
         *(f"Disallow: /*?*filter{i}=" for i in range(10))]
EXTEND = """
    WITH RECURSIVE turn(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM turn WHERE n < :turns)
    INSERT INTO requests (run, site, purpose, method, url, referrer, address, started_at, ended_at,
                          status, bytes, named)
    SELECT run, site, purpose, method, url || 'articles/2026/story-' || n || '.html?page=2', url,
           address, :start + n * :step + site, :start + n * :step + site + 5000, 200, 25000, named
    FROM turn, (SELECT * FROM requests WHERE purpose = 'page' LIMIT :sites) ORDER BY n, site
"""


def make_log(work: Path, sites: int) -> Path:
    folder = work / f"{sites}.amble"
    seeds = work / "seeds.txt"
    seeds.write_text("".join(f"http://127.1.{i // 250}.{1 + i % 250}:{PORT}/\n"
                             for i in range(sites)))
    measure([AMBLE, "crawl", "--seeds", seeds, "--allow-net", "127.0.0.0/8", "--delay", "50ms",
             "--pages-only", "--dir", folder], work)
    database = sqlite3.connect(folder / "amble.sqlite")
    with database:
        (start,) = database.execute("SELECT max(ended_at) FROM requests").fetchone()
        database.execute(EXTEND, {"turns": REQUESTS // sites - 2, "sites": sites, "start": start,
                                  "step": 60_000})
        database.execute("UPDATE requests SET url = url || '&filter9=red' "
                         "WHERE id = (SELECT max(id) FROM requests)")
    database.close()
    return folder


def row(work: Path, sites: int) -> list[object]:
    folder = make_log(work, sites)
    runs = [measure([AMBLE, "verify", "--json", "--dir", folder], work, (1,))
            for _ in range(ROUNDS)]
    found = json.loads(runs[0].stdout)
    why = measure([AMBLE, "why", found["breaches"][0]["request"]["url"], "--dir", folder], work)
    return [f"{found['requests']:,}", f"{found['sites']:,}", sum(found["counts"].values()),
            f"{statistics.median(run.cpu_seconds for run in runs):.2f}",
            f"{max(run.peak_megabytes for run in runs):.0f}", f"{why.cpu_seconds:.2f}"]


def main(work: Path) -> None:
    root = work / "site"
    root.mkdir()
    (root / "index.html").write_text("<title>Home</title>")
    # Each site's file differs, so that none is spared the parsing.
    text = "\\n".join(["# $server_addr", "User-agent: *", *RULES])
    with serve(root, f'location = /robots.txt {{ return 200 "{text}"; }}'):
        rows = [row(work, sites) for sites in (1, 10_000)]
    print_table(["requests", "sites", "breaches found", "verify, CPU seconds", "peak MB",
                 "why, CPU seconds"], rows)
