"""Follows each link between the project's Markdown pages, to its file and its heading."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def prose_of(page: Path) -> str:
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.S)


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def is_broken(page: Path, link: str) -> bool:
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return not target.exists() or (anchor != "" and anchor not in anchors_of(target))


def main() -> None:
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("*/README.md")]
    links = [(page, link) for page in pages
             for link in re.findall(r'(?:\]\(|src=")([^)":]+)[)"]', prose_of(page))]
    assert links, "no link was found"
    broken = [f"{page.name}: {link}" for page, link in links if is_broken(page, link)]
    sys.exit("\n".join(broken) or None)


if __name__ == "__main__":
    main()
