"""Holds the direction of imports that docs/architecture.md describes."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DOMAINS = {"semantic", "foreground", "proposals", "consensus"}
# What each part may import besides itself and the private modules at the top of the package.
PYTHON_LAYERS = {
    **{domain: set() for domain in DOMAINS},
    "foreground": {"semantic"},  # for Boundary IoU
    "io": DOMAINS,
    "datasets": {"io", *DOMAINS},
    "report": {"io", *DOMAINS},
    "dropin": DOMAINS,
    "cli": {"report", "datasets", "io", *DOMAINS},
}


def imported_parts(folder):
    for path in (ROOT / "python/regionkit" / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                names = ((prefix + alias.name).split(".") for alias in node.names)
                yield from (part for name in names if name[0] == "regionkit" for part in name[1:2])


def test_every_folder_has_a_layer():
    package = ROOT / "python/regionkit"
    folders = {path.relative_to(package).parts[0] for path in package.glob("*/**/*.py")}
    assert folders == {*PYTHON_LAYERS, "reference"}


@pytest.mark.parametrize("part", PYTHON_LAYERS)
def test_python_imports_go_one_way(part):
    public = {name for name in imported_parts(part) if not name.startswith("_")}
    assert public <= {part, *PYTHON_LAYERS[part]}


def test_the_references_stand_alone():
    assert set(imported_parts("reference")) <= {"reference"}


@pytest.mark.parametrize("part", sorted(path.name for path in (ROOT / "cpp/regionkit").iterdir()))
def test_cpp_includes_go_one_way(part):
    source = "".join(
        p.read_text(encoding="utf-8") for p in (ROOT / "cpp/regionkit" / part).iterdir()
    )
    allowed = {part, "base"} | (set() if part == "base" else {"simd"})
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
