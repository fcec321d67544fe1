"""The docstrings' examples run, and the stubs match the native module."""

import doctest
import subprocess
import sys
from importlib import import_module

import pytest

import archipel


@pytest.mark.parametrize("module", ["archipel", "archipel._measures", "archipel._options"])
def test_docstring_examples(module):
    failed, attempted = doctest.testmod(import_module(module), extraglobs={"archipel": archipel})
    assert (failed, attempted > 0) == (0, True)


def test_stubs(tmp_path):
    command = [sys.executable, "-m", "mypy.stubtest", "archipel._native"]
    subprocess.run(command, cwd=tmp_path, check=True)
