"""Every public name has a NumPy-style docstring, with an example that runs."""

import dataclasses
import doctest
import inspect
import pkgutil
import re
from importlib import import_module
from importlib.util import find_spec

import pytest

from regionkit import dropin

# The names in these modules' `__all__` are public, and so are those that the docs show elsewhere.
MODULES = ["regionkit", "regionkit.report", "regionkit.io.crowd", "regionkit.io.volumes"]
OTHERS = {
    "consensus.folder": ["MergedMasks"],
    "consensus.gold": ["GoldScore"],
    "consensus.groups": ["Groups"],
    "consensus.rankings": ["Annotators", "Review"],
    "datasets.synthetic": ["Scene", "make_crowd", "make_scene"],
    "io.grey_maps": ["read_grey_map"],
    "io.images": ["read_photo"],
    "reference.consensus": ["aggregate_boxes"],
    "reference.crowd": ["aggregate_crowd"],
    "report.foreground_tables": ["write_per_image", "write_table"],
    "report.semantic_tables": ["write_case_table", "write_semantic_table"],
    "semantic.formats.nnunet": ["read_dataset_json"],
}


def public_objects():
    for module in map(import_module, MODULES):
        yield from (getattr(module, name) for name in module.__all__)
    for name, names in OTHERS.items():
        yield from (getattr(import_module(f"regionkit.{name}"), one) for one in names)
    for _, name, _ in pkgutil.iter_modules(dropin.__path__):
        if name.startswith("_") or (name == "torchmetrics" and not find_spec(name)):
            continue
        module = import_module(f"regionkit.dropin.{name}")
        for key, item in vars(module).items():
            is_own = getattr(item, "__module__", "").startswith(module.__name__)
            if key in getattr(module, "__all__", [key]) and key[0] != "_" and is_own:
                yield item


PUBLIC = {f"{item.__module__}.{item.__name__}": item for item in public_objects()}
each_public_name = pytest.mark.parametrize("item", PUBLIC.values(), ids=PUBLIC)


@each_public_name
def test_it_describes_what_it_takes_or_holds(item):
    text = inspect.getdoc(item)
    is_bare_class = inspect.isclass(item) and not inspect.signature(item).parameters
    assert is_bare_class or re.search(r"^(Parameters|Returns|Attributes)\n-+$", text, re.MULTILINE)
    if dataclasses.is_dataclass(item):
        names = [field.name for field in dataclasses.fields(item) if field.compare]
    elif inspect.isfunction(item) and ".dropin." not in item.__module__:
        names = inspect.signature(item).parameters
    else:
        names = getattr(item, "_fields", ())
    headings = re.findall(r"^([\w*, ]+)(?: : .*)?\n    \S", text, re.MULTILINE)
    assert {name for name in names if name[0] != "_"} <= set(re.findall(r"\w+", " ".join(headings)))


@each_public_name
def test_its_example_runs(item, samples, monkeypatch):
    monkeypatch.chdir(samples)
    examples = doctest.DocTestParser().get_doctest(item.__doc__, {}, item.__name__, None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)
