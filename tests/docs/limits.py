"""Compares each marked figure in the manual with the constant that the comment after it names."""

import math
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FACTORS = {
    "KB": 10**3, "kilobytes": 10**3, "MB": 10**6, "megabytes": 10**6,
    "KiB": 2**10, "kibibytes": 2**10, "MiB": 2**20, "mebibytes": 2**20,
    "ms": 1, "s": 1000, "h": 3_600_000, "d": 86_400_000, "days": 86_400_000,
}


def product(text: str) -> int:
    """Of the numbers and units in a figure such as "10 MB", or in C++ such as `24h * 365`."""
    words = re.findall(r"\d+|[A-Za-z]+", re.sub(r"std::chrono::|[,']", "", text))
    return math.prod(int(word) if word.isdigit() else FACTORS[word] for word in words)


def fault_of(figure: str, file: str, name: str) -> str | None:
    source = (ROOT / "src" / file).read_text()
    found = re.search(rf"\b{name}(?: = |\{{)([^;,}}]+)", source)
    if not found:
        return f"src/{file} has no {name}"
    if product(found[1]) != product(figure):
        return f"the manual says {figure}, and src/{file} has {name} = {found[1]}"
    return None


def main() -> None:
    page = "".join(path.read_text() for path in (ROOT / "docs").glob("*.md"))
    marks = re.findall(r"(\d[\d,]*(?: \w+)?)<!-- (\S+) (\w+) -->", page)
    assert marks and len(marks) == len(re.findall(r"<!-- \w+/", page)), "a mark has no figure"
    sys.exit("\n".join(filter(None, (fault_of(*mark) for mark in marks))) or None)


if __name__ == "__main__":
    main()
