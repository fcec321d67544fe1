"""The examples run, and the stubs match the native module."""

import doctest
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import archipel

ROOT = Path(__file__).parent.parent


@pytest.mark.parametrize("module", ["archipel", "archipel._measures", "archipel._options"])
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(import_module(module), extraglobs={"archipel": archipel})
    assert (failed, attempted > 0) == (0, True)


def test_the_manual(monkeypatch):
    monkeypatch.chdir(ROOT)
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


def test_stubs(tmp_path):
    command = [sys.executable, "-m", "mypy.stubtest", "archipel._native"]
    subprocess.run(command, cwd=tmp_path, check=True)
