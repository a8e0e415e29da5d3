"""Writes HTML's named character references as a C++ table: generate_entities.py OUTPUT."""

import sys
from html.entities import html5
from pathlib import Path

TEMPLATE = """\
// Written by generate_entities.py.
#include "formats/html/entities.hpp"

namespace amble::html {{

std::span<const Entity> named_entities() {{
    static constexpr Entity entities[] = {{
{rows}
    }};
    return entities;
}}

}}  // namespace amble::html
"""


def row(name: str, text: str) -> str:
    escaped = "".join(f"\\x{byte:02x}" for byte in text.encode())
    return f'        {{"{name}", "{escaped}"}},'


def main() -> None:
    rows = "\n".join(row(name, text) for name, text in sorted(html5.items()))
    Path(sys.argv[1]).write_text(TEMPLATE.format(rows=rows), encoding="ascii")


if __name__ == "__main__":
    main()
