"""What reading a workspace costs: search, exports, the report and publishing, on real pages."""

import json
from pathlib import Path

from harness import AMBLE, copy_manuals, measure, megabytes_in, print_table, serve

# Each writes to a file, as it would in use.
COMMANDS = {
    "the first `search`, which indexes": "search --limit 20 transaction isolation",
    "`search`, two words": "search --limit 20 transaction isolation",
    "`search`, a word of nearly every page": "search --limit 20 the",
    "`export text`": "export text",
    "`export dead-links`": "export dead-links",
    "`export cdxj`": "export cdxj",
    "`export wacz`": "export wacz",
    "`report`": "report",
    "`publish`": "publish public",
}


def main(work: Path) -> None:
    folder = work / "out"
    with serve(copy_manuals(work / "site")) as server:
        crawl = measure([AMBLE, "crawl", server.url, "--profile", "own", "--pages-only", "--json"],
                        folder)
    summary = json.loads(crawl.stdout)
    rows = []
    for name, arguments in COMMANDS.items():
        usage = measure(["sh", "-c", f'exec "$0" {arguments} > output', AMBLE], folder)
        rows.append([name, f"{usage.cpu_seconds:.2f}", f"{usage.peak_megabytes:.0f}"])
    print_table(["command", "CPU seconds", "peak MB"], rows)
    index = megabytes_in(folder / summary["workspace"] / "search")
    print(f"\n{summary['pages']:,} pages in {summary['warc_bytes'] / 1e6:.0f} MB of archives; "
          f"the search index takes {index:.0f} MB.")
