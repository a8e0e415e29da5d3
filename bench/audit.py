"""Audits of the real manuals, unrendered and rendered, and of 50,000 made-up pages."""

import json
import shutil
import statistics
from pathlib import Path

from harness import AMBLE, Server, Usage, copy_manuals, measure, print_table, serve
from report import write_site

UNRENDERED = ["--no-render", "--max-pages", "none"]
ROUNDS = 3
# Rendering all of the manuals takes minutes, so it gets one page in this many.
STRIDE = 8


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
        f"{pages / statistics.median(run.wall_seconds for run in runs):,.1f}",
        # The meter misses most of Chromium's processes.
        *([f"{pages / statistics.median(run.cpu_seconds for run in runs):,.0f}",
           f"{max(run.peak_megabytes for run in runs):.0f}"] if counted == "pages" else ["", ""]),
    ]


def write_sample(site: Path, file: Path) -> Path:
    pages = sorted(site.rglob("*.html"))[::STRIDE]
    file.write_text("".join(f"/{page.relative_to(site)}\n" for page in pages))
    return file


def main(work: Path) -> None:
    out = work / "out"
    manuals = copy_manuals(work / "manuals")
    sample = ["--urls", str(write_sample(manuals, work / "sample.txt")), "--measure", "none"]
    with serve(manuals) as server:
        rows = [
            row("manuals, unrendered", "pages",
                [audit(server, UNRENDERED, out) for _ in range(ROUNDS)]),
            row("manuals, rendered", "rendered", [audit(server, sample, out)]),
        ]
    with serve(write_site(work / "made-up")) as server:
        rows.append(row("made-up site, unrendered", "pages", [audit(server, UNRENDERED, out)]))
    print_table(["audit", "pages", "pages a second", "pages a CPU second", "peak MB"], rows)
