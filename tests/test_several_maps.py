"""`islands` and `links` on several files, and paths as robots and judges ask for them."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

KOREA = Path("examples/korea.tif").resolve()


@pytest.fixture
def archipel(tmp_path):
    maps = {
        "a.txt": "1 0 1",
        '=b, "2".txt': "1 0 0 1 0 1",
        "sea.txt": "0 0",
        "bad.txt": "1 0\n1 0 1 1\n0",
    }
    for name, text in maps.items():
        (tmp_path / name).write_text(text + "\n")

    def run(*arguments, text=None):
        command = [sys.executable, "-m", "archipel", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, input=text, capture_output=True, text=True)

    return run


def test_one_table_whose_names_stay_text(archipel):
    done = archipel("islands", "a.txt", "sea.txt", '=b, "2".txt')
    table = pd.read_csv(io.StringIO(done.stdout))
    assert (done.returncode, table.columns[0]) == (0, "file")
    assert table["file"].tolist() == ["a.txt"] * 2 + ['./=b, "2".txt'] * 3
    assert table["gap"].tolist() == [1, 1, 2, 1, 1]
    rows = json.loads(
        archipel("links", "sea.txt", '=b, "2".txt', "a.txt", "--spanning", "--json").stdout
    )
    assert [(row["file"][:2], row["gap"]) for row in rows] == [("=b", 2), ("=b", 1), ("a.", 1)]


def test_a_bad_file_is_named_and_the_rest_are_kept(archipel, tmp_path):
    done = archipel("islands", "bad.txt", "a.txt", "gone.txt", "-q", "-o", "all.csv")
    assert done.returncode == 1
    assert "bad.txt: line" in done.stderr
    assert "gone.txt" in done.stderr
    assert pd.read_csv(tmp_path / "all.csv")["file"].tolist() == ["a.txt"] * 2


def test_maps_in_different_units_are_refused_by_name(archipel):
    done = archipel("islands", "a.txt", KOREA)
    assert (done.returncode, done.stdout) == (1, "")
    assert "a.txt is in steps" in done.stderr
    assert "korea.tif is in m" in done.stderr


def test_an_output_is_never_one_of_the_maps(archipel, tmp_path):
    (tmp_path / "b.csv").write_text("1,0,1\n")
    assert archipel("islands", "a.txt", "b.csv", "-o", "b.csv").returncode == 2
    assert (tmp_path / "b.csv").read_text() == "1,0,1\n"


def test_cells_are_counted_as_the_judges_do(archipel):
    walls = "6 4\n0100\n1110\n1000\n0000\n0111\n0000\n"
    assert (
        archipel("path", "--land", 0, "--cross", 1, "--count", "cells", text=walls).stdout == "15\n"
    )
    assert archipel("path", "--land", 0, "--count", "cells", text=walls).stdout == "-1\n"


def test_a_door_too_narrow_for_the_robot(archipel):
    rooms = "LLLWLLL\nLLLWLLL\nLLLLLLL\nLLLWLLL\nLLLWLLL\n"
    lengths = [archipel("path", "--clearance", radius, text=rooms).stdout for radius in (1, 1.2)]
    assert lengths == ["10\n", "-1\n"]


def test_ends_in_the_maps_coordinates(archipel):
    grid = "ncols 4\nnrows 1\nxllcorner -500030\nyllcorner 4000000\ncellsize 30\n1 1 1 0\n"
    start = ("path", "--from-xy", "-500015,4000015", "--to-xy")
    assert archipel(*start, "-499955,4000015", text=grid).stdout == "60\n"
    assert "nearest land is at (0, 2)" in archipel(*start, "-499925,4000015", text=grid).stderr
    assert archipel(*start, "0,0", text=grid).returncode == 2
