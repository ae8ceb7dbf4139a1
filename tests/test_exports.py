"""The names at the top of the package."""

import ast
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

import pytest

import regionkit as rk


def test_type_checkers_and_users_see_the_same_names():
    tree = ast.parse(Path(rk.__file__).read_text(encoding="utf-8"))
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom))
    sources = {alias.name: node.module for node in imports for alias in node.names}
    assert sources.keys() - {"TYPE_CHECKING", "lazy_exports"} == set(rk.__all__) <= set(dir(rk))
    for name in rk.__all__:
        assert getattr(rk, name) is getattr(import_module(sources[name]), name)


@pytest.mark.parametrize("domain", ["semantic", "foreground", "proposals", "consensus"])
def test_each_domain_is_exported_whole(domain):
    assert set(getattr(rk, domain).__all__) <= set(rk.__all__)


def test_the_version():
    assert rk.__version__ == version("regionkit")


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="'regionkit' has no attribute 'evaluate'"):
        _ = rk.evaluate
