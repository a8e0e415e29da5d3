"""Runs benchmarks by name, or all of them, with loopback as the only network.

A benchmark is bench/NAME.py with a function `main(work: Path) -> None`, which prints its figures
and may fill the temporary folder `work`; or a Google Benchmark program, bench/*/NAME_bench.cpp.
"""

import argparse
import importlib.util
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import BUILD

HERE = Path(__file__).resolve().parent
ISOLATED = "AMBLE_BENCH_ISOLATED"


def scripts() -> list[str]:
    return sorted(path.stem for path in HERE.glob("*.py")
                  if "\ndef main(work: Path)" in path.read_text())


def programs() -> dict[str, Path]:
    return {source.stem.removesuffix("_bench"): BUILD / "bench" / source.parent.name / source.stem
            for source in sorted(HERE.glob("*/*_bench.cpp"))}


def restart_in_private_network() -> None:
    """Real pages link to real hosts, which no benchmark may reach."""
    os.environ[ISOLATED] = "1"
    flags = ["--net"] if os.geteuid() == 0 else ["--net", "--map-root-user"]
    os.execvp("unshare", ["unshare", *flags, sys.executable, "-B", *sys.argv])


def run_script(name: str) -> None:
    # By its path, since Python has modules of its own called `site` and `queue`.
    spec = importlib.util.spec_from_file_location(f"{name}_bench", HERE / f"{name}.py")
    assert spec and spec.loader
    script = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    with tempfile.TemporaryDirectory(prefix="amble-bench-") as work:
        script.main(Path(work))


def main() -> None:
    known = sorted({*scripts(), *programs()})
    parser = argparse.ArgumentParser(prog="./dev bench", description="Runs benchmarks.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(known)}")
    names = parser.parse_args().names or known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"there is no benchmark {unknown[0]}; choose from {', '.join(known)}")
    if ISOLATED not in os.environ:
        restart_in_private_network()

    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    for name in names:
        print(f"\n## {name}\n", flush=True)
        if name in scripts():
            run_script(name)
        if name in programs():
            subprocess.run([programs()[name]], check=True)


if __name__ == "__main__":
    main()
