"""check_layers.py SRC USES: holds the folders of SRC to the layers and to what they declare.

USES has a line for each folder that is a target: its path, and then the folders that it declares.
A folder must declare exactly the folders that it includes, none of a later layer, and none that
leads back to itself.
"""

import graphlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = ["base", "formats", "engine", "results", "jobs", "tools", "cluster", "app"]

Uses = dict[Path, set[Path]]


def folder_of(file: Path, declared: Uses) -> Path | None:
    return next((folder for folder in file.parents if folder in declared), None)


def includes_in(source: Path, declared: Uses) -> dict[Path, dict[Path, Path]]:
    """For each folder, the other folders that it includes, each with one file that does so."""
    found: dict[Path, dict[Path, Path]] = {folder: {} for folder in declared}
    for path in sorted(source.rglob("*.[ch]pp")):
        file = path.relative_to(source)
        own = folder_of(file, declared)
        for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE):
            other = folder_of(Path(name), declared)
            if own and other and other != own:
                found[own].setdefault(other, file)
    return found


def faults_of(folder: Path, declared: set[Path], included: dict[Path, Path]) -> Iterator[str]:
    layer = folder.parts[0]
    if layer not in LAYERS:
        yield f"src/{folder} is in no layer; move it into one of {', '.join(LAYERS)}"
        return
    for other, file in included.items():
        if other.parts[0] in LAYERS[LAYERS.index(layer) + 1:]:
            yield f"src/{file} includes {other}, of a later layer; move what it needs up"
        elif other not in declared:
            yield f"src/{file} includes {other}; add that to USES in src/{folder}/CMakeLists.txt"
    for other in sorted(declared - included.keys()):
        yield f"src/{folder} includes nothing of {other}; take that out of its USES"


def cycles_in(declared: Uses) -> Iterator[str]:
    try:
        graphlib.TopologicalSorter(declared).prepare()
    except graphlib.CycleError as error:
        yield "these folders use each other: " + ", ".join(map(str, error.args[1][1:]))


def main() -> None:
    source, uses = map(Path, sys.argv[1:])
    lines = [list(map(Path, line.split())) for line in uses.read_text().splitlines()]
    declared = {line[0]: set(line[1:]) for line in lines}
    included = includes_in(source, declared)
    faults = [
        fault
        for folder in sorted(declared)
        for fault in faults_of(folder, declared[folder], included[folder])
    ]
    sys.exit("\n".join([*faults, *cycles_in(declared)]) or None)


if __name__ == "__main__":
    main()
