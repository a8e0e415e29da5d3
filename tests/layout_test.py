"""Tests the check that holds src/ to its layers, and that tests/ mirrors src/."""

import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
NOT_MIRRORED = {"docs", "install", "support"}


def write_files(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


class Layers(unittest.TestCase):
    def faults(self, uses: str, includes: dict[str, str]) -> list[str]:
        """`includes` gives each source file the one header that it includes."""
        with tempfile.TemporaryDirectory() as folder:
            files = {f"src/{file}": f'#include "{header}"\n' for file, header in includes.items()}
            write_files(Path(folder), {"uses.txt": uses, **files})
            run = subprocess.run(
                [sys.executable, "-B", ROOT / "cmake/check_layers.py", "src", "uses.txt"],
                cwd=folder, capture_output=True, text=True)
        self.assertEqual(run.returncode, 1 if run.stderr else 0)
        return run.stderr.splitlines()

    def test_declared_includes_of_earlier_layers_and_of_the_same_pass(self) -> None:
        self.assertEqual(self.faults(
            "base\nengine/net base\nengine/gate engine/net\n",
            {"engine/net/a.cpp": "base/a.hpp", "engine/gate/a.cpp": "engine/net/a.hpp",
             "engine/gate/b.cpp": "engine/gate/a.hpp"}), [])

    def test_a_later_layer_is_refused_even_if_declared(self) -> None:
        self.assertEqual(
            self.faults("base jobs/crawl\njobs/crawl\n", {"base/a.hpp": "jobs/crawl/a.hpp"}),
            ["src/base/a.hpp includes jobs/crawl, of a later layer; move what it needs up"])

    def test_a_plain_subfolder_must_be_declared_by_the_folder_that_builds_it(self) -> None:
        self.assertEqual(
            self.faults("base\nbase/markup\nformats/dom\n",
                        {"formats/dom/css/a.cpp": "base/markup/a.hpp"}),
            ["src/formats/dom/css/a.cpp includes base/markup; "
             "add that to USES in src/formats/dom/CMakeLists.txt"])

    def test_an_unused_declaration_is_refused(self) -> None:
        self.assertEqual(self.faults("base\nformats/url base\n", {}),
                         ["src/formats/url includes nothing of base; take that out of its USES"])

    def test_a_folder_outside_the_layers_is_refused(self) -> None:
        [fault] = self.faults("misc\n", {})
        self.assertIn("src/misc is in no layer", fault)

    def test_a_cycle_is_refused(self) -> None:
        [fault] = self.faults("jobs/a jobs/b\njobs/b jobs/a\n",
                              {"jobs/a/a.cpp": "jobs/b/b.hpp", "jobs/b/b.cpp": "jobs/a/a.hpp"})
        self.assertRegex(fault, "^these folders use each other: (jobs/a, jobs/b|jobs/b, jobs/a)$")


def stray_test_folders(root: Path) -> list[str]:
    """A folder of tests is named for one of src/, or lies directly inside one that is."""
    def is_built(folder: Path) -> bool:
        return folder != Path() and (root / "src" / folder / "CMakeLists.txt").exists()

    folders = {file.parent.relative_to(root / "tests") for file in root.glob("tests/*/**/*.cpp")}
    return sorted(
        str(folder) for folder in folders
        if folder.parts[0] not in NOT_MIRRORED
        and not (root / "src" / folder).is_dir() and not is_built(folder.parent))


class Mirror(unittest.TestCase):
    def test_every_folder_of_tests_has_its_place_in_the_source(self) -> None:
        self.assertEqual(stray_test_folders(ROOT), [])

    def test_a_stray_folder_is_found(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            write_files(Path(folder), dict.fromkeys([
                "src/CMakeLists.txt", "src/engine/loop/CMakeLists.txt", "tests/support/a.cpp",
                "tests/engine/loop/a.cpp", "tests/engine/loop/crashes/a.cpp",
                "tests/engine/gone/a.cpp", "tests/gone/a.cpp"], ""))
            self.assertEqual(stray_test_folders(Path(folder)), ["engine/gone", "gone"])


class Names(unittest.TestCase):
    def test_no_two_headers_define_one_class(self) -> None:
        """The linker would silently give both the destructor of one."""
        headers: dict[tuple[str, str], Path] = {}
        for header in sorted(ROOT.glob("src/**/*.hpp")):
            namespace = ""
            for found in re.finditer(r"^(namespace|class|struct) ([\w:]+)[^;\n]*\{",
                                     header.read_text(), re.MULTILINE):
                if found[1] == "namespace":
                    namespace = found[2]
                else:
                    self.assertEqual(headers.setdefault((namespace, found[2]), header), header)


if __name__ == "__main__":
    unittest.main()
