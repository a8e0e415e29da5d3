"""Audits of the real manuals, unrendered and rendered, and of 50,000 made-up pages."""

import json
import shutil
import statistics
from pathlib import Path

from harness import AMBLE, Server, Usage, copy_manuals, measure, print_table, serve
from report import write_site

UNRENDERED = ["--no-render", "--max-pages", "none"]
ROUNDS = 3


def audit(server: Server, flags: list[str], folder: Path) -> Usage:
    """In a new workspace, so that no page is spared by a 304."""
    usage = measure([AMBLE, "audit", server.url, "--json", *flags], folder)
    shutil.rmtree(folder)
    return usage


def row(name: str, counted: str, runs: list[Usage]) -> list[object]:
    """`counted` is the field of the summary that counts the pages."""
    pages = min(json.loads(run.stdout)[counted] for run in runs)
    return [
        name,
        f"{pages:,}",
        f"{pages / statistics.median(run.cpu_seconds for run in runs):,.1f}",
        f"{pages / statistics.median(run.wall_seconds for run in runs):,.1f}",
        f"{max(run.peak_megabytes for run in runs):.0f}",
    ]


def main(work: Path) -> None:
    out = work / "out"
    with serve(copy_manuals(work / "manuals")) as server:
        rows = [
            row("manuals, unrendered", "pages",
                [audit(server, UNRENDERED, out) for _ in range(ROUNDS)]),
            row("manuals, rendered", "rendered", [audit(server, ["--max-pages", "none"], out)]),
        ]
    with serve(write_site(work / "made-up")) as server:
        rows.append(row("made-up site, unrendered", "pages", [audit(server, UNRENDERED, out)]))
    print_table(["audit", "pages", "pages a CPU second", "pages a second", "peak MB"], rows)
