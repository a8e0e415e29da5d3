"""Writes schema_org_terms.txt: list_terms.py SCHEMA_DTS_FOLDER > schema_org_terms.txt."""

import json
import re
import sys
from pathlib import Path

HEADER = """\
# The names of schema.org's types, enumeration members and properties, pending ones included. After
# a type stand its supertypes, and after a member its enumerations. The vocabulary is by the
# Schema.org Community Group, under CC BY-SA 3.0. list_terms.py lists the names from the npm package
# schema-dts {version} (Apache-2.0)."""


def parents_by_term(declarations: str) -> dict[str, set[str]]:
    properties = re.findall(r'^    "(\w+)"\?:', declarations, re.M)
    types = re.findall(r'"@type": "(\w+)"', declarations)
    parents: dict[str, set[str]] = {name: set() for name in properties + types}
    for name, union in re.findall(r"^(?:export )?type (\w+) = (.*);$", declarations, re.M):
        if "_" in name:
            continue
        parents.setdefault(name, set())
        for choice in union.split(" | "):
            if member := re.fullmatch(r'"(\w+)"', choice):
                parents.setdefault(member[1], set()).add(name)
            elif choice in types:
                parents[choice].add(name)
    return parents


def main() -> None:
    package = Path(sys.argv[1])
    print(HEADER.format(version=json.loads((package / "package.json").read_text())["version"]))
    terms = parents_by_term((package / "dist/schema.d.ts").read_text())
    for term, parents in sorted(terms.items()):
        print(term, *sorted(parents))


if __name__ == "__main__":
    main()
