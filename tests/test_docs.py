"""Runs each page's Python blocks and `regionkit` lines, in order, on the demo's sample files."""

import re
import shlex
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield text
        else:
            lines = text.replace("\\\n", " ").splitlines()
            yield from (shlex.split(s, comments=True) for s in lines if s.startswith("regionkit "))


PAGES = [page for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")] if any(examples(page))]


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_examples_run(page, samples, command, monkeypatch):
    monkeypatch.chdir(samples)
    names = {}
    for example in examples(page):
        if isinstance(example, list):
            assert command(*example[1:])
        elif all(map(find_spec, re.findall(r"\b(?:torch|torchmetrics)\b", example))):
            exec(compile(example, page.name, "exec"), names)
