"""Holds the direction of imports that docs/architecture.md describes."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "python/regionkit"
DOMAINS = {"semantic", "foreground", "proposals", "consensus"}
BASE = {"_base", "_core"}
FILES = {*BASE, "io"}
RUNS = {*FILES, "_run"}
# Every folder of the package, and the others that it may import.
LAYERS = {
    "_base": {"_core"},
    "io": BASE,
    "io.crowd": {*FILES, "consensus"},
    "_run": FILES,
    "semantic": {*BASE, "semantic.measures", "semantic.presets", "semantic.surfaces"},
    "semantic.presets": {"semantic"},
    "semantic.surfaces": {*BASE, "semantic", "semantic.presets"},
    "semantic.measures": {*BASE, "semantic", "semantic.surfaces"},
    "semantic.formats": {*FILES, "semantic"},
    "semantic.folder": {
        *RUNS,
        "semantic",
        "semantic.formats",
        "semantic.measures",
        "semantic.presets",
    },
    "foreground": {*BASE, "foreground.measures"},
    "foreground.measures": {*BASE, "semantic"},
    "foreground.folder": {*RUNS, "foreground", "foreground.measures"},
    "foreground.video": {*RUNS, "foreground", "foreground.measures", "foreground.folder"},
    "proposals": BASE,
    "proposals.formats": {*FILES, "proposals"},
    "proposals.folder": {*RUNS, "proposals", "proposals.formats"},
    "consensus": BASE,
    "consensus.masks": BASE,
    "consensus.folder": {*RUNS, "consensus.masks"},
    "datasets": FILES,
    "reference": set(),
    "report": {
        *FILES,
        *DOMAINS,
        "foreground.measures",
        "foreground.video",
        "semantic.measures",
        "io.crowd",
        "report.contents",
    },
    "report.contents": {*FILES, *DOMAINS, "foreground.measures", "foreground.video", "report"},
    "dropin": {*BASE, *DOMAINS, "semantic.surfaces"},
    "dropin.py_sod_metrics": {*BASE, "foreground", "foreground.measures"},
    "dropin.torchmetrics": {*BASE, "dropin", "semantic"},
}
LAYERS["cli"] = {"_core", *LAYERS} - {"reference", "dropin"}


def folder_of(module):
    """Return the deepest folder on the way to a module, or to a name in one."""
    parts = module.split(".")[1:]
    while not PACKAGE.joinpath(*parts).is_dir():
        parts.pop()
    return ".".join(parts)


def imported_folders(folder):
    for path in PACKAGE.joinpath(*folder.split(".")).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names = (prefix + alias.name for alias in node.names)
                yield from (folder_of(name) for name in names if name.startswith("regionkit."))


def test_every_folder_has_a_layer():
    folders = {path.parent.relative_to(PACKAGE).parts for path in PACKAGE.glob("*/**/*.py")}
    assert set(map(".".join, folders)) == set(LAYERS)


def test_the_architecture_page_shows_exactly_these_folders():
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    shown, parent = set(), ""
    for line in page.split("python/regionkit/\n")[1].split("\ntests/")[0].splitlines():
        names = re.match(r"(?: +\w+/)+", line)[0].replace("/", "").split()
        is_inner = line.startswith("    ")
        parent = parent if is_inner else names[0]
        shown |= {f"{parent}.{name}" if is_inner else name for name in names}
    assert shown == {*LAYERS, "_core"}


@pytest.mark.parametrize("folder", LAYERS)
def test_python_imports_go_one_way(folder):
    assert set(imported_folders(folder)) <= {"", folder, *LAYERS[folder]}


@pytest.mark.parametrize("part", sorted(path.name for path in (ROOT / "cpp/regionkit").iterdir()))
def test_cpp_includes_go_one_way(part):
    source = "".join(
        p.read_text(encoding="utf-8") for p in (ROOT / "cpp/regionkit" / part).rglob("*.?pp")
    )
    allowed = {part, "base"} | (set() if part == "base" else {"simd"})
    allowed |= {"png"} if part == "semantic" else set()  # it counts rows as they are decoded
    assert set(re.findall(r'#include "regionkit/(\w+)/', source)) <= allowed
    assert not re.search(r'#include ["<](pybind11|Python|bindings)', source)


def libraries_loaded_by(code, cwd=None):
    script = (
        f"import sys; before = set(sys.modules); {code}; print('\\n', *set(sys.modules) - before)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], cwd=cwd, text=True)
    return {
        name.split(".")[0] for name in output.splitlines()[-1].split()
    } - sys.stdlib_module_names


def test_importing_the_package_loads_only_numpy():
    assert {n for n in libraries_loaded_by("import regionkit") if n[0] != "_"} == {
        "numpy",
        "regionkit",
    }


@pytest.mark.parametrize(
    "line",
    [
        "semantic --pred semantic/pred --truth semantic/truth --num-classes 5",
        "foreground --pred foreground/sharp --truth foreground/truth",
        "consensus crowd.csv --out merged.csv",
    ],
)
def test_a_command_that_draws_nothing_does_not_load_matplotlib(line, samples):
    code = f"from regionkit.cli.app import main; main({line.split()})"
    assert "matplotlib" not in libraries_loaded_by(code, samples)
