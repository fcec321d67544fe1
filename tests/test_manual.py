"""The manual's commands and examples run as they stand, and its links lead somewhere.

A `console` block is commands with their output, a `pycon` block is a doctest, and in both `...`
stands for any text.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyogrio
import pytest
import rasterio
from PIL import Image
from rasterio.transform import Affine

import archipel

ROOT = Path(__file__).parent.parent
PAGES = sorted(
    str(page.relative_to(ROOT))
    for at in ("", "docs", "examples")
    for page in (ROOT / at).glob("*.md")
)
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
ARC_SECOND = 1 / 3600
CARGO_RUN = "cargo run --release --"


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def blocks(page, language):
    return [code for name, code in FENCE.findall(text(page)) if name == language]


def pages_with(language):
    return [page for page in PAGES if blocks(page, language)]


@pytest.fixture(autouse=True)
def _in_a_fresh_clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


def shell(line):
    """What a line prints on both streams. `archipel` is ARCHIPEL_COMMAND, or else the package's."""
    built = os.environ.get("ARCHIPEL_COMMAND")
    command = shlex.join([built] if built else [sys.executable, "-m", "archipel"])
    script = f'archipel() {{ {command} "$@"; }}; exec 2>&1; {line.replace(CARGO_RUN, "archipel")}'
    done = subprocess.run(["sh", "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{line}\n{done.stdout}"
    return done.stdout


def run_console(page):
    for step in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        line, stated = re.split(r"(?<!\\)\n", step, maxsplit=1)
        printed = shell(line)
        if not doctest.OutputChecker().check_output(stated, printed, doctest.ELLIPSIS):
            pytest.fail(f"$ {line}\n{printed}but {page} says:\n{stated}")


@pytest.mark.parametrize("page", pages_with("console"))
def test_commands_print_what_the_page_says(page):
    run_console(page)


@pytest.mark.parametrize("page", pages_with("pycon"))
def test_python_gives_what_the_page_says(page):
    examples = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page, None, 0
    )
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert (failed, attempted > 0) == (0, True)


def test_the_first_command_draws_the_readmes_picture():
    first = blocks("README.md", "sh")[0].splitlines()[0]
    assert first.startswith(CARGO_RUN)
    assert "59 islands. Island 11 matters most" in shell(first)
    shown = Image.open(ROOT / "docs/images/alps.png").convert("RGB")
    np.testing.assert_array_equal(Image.open("study.png").convert("RGB"), shown)
    assert pyogrio.list_layers("study.gpkg")[:, 0].tolist() == ["islands", "links"]


def test_the_forest_recipe_leaves_files_that_agree():
    run_console("docs/recipes.md")
    patches, lines = pd.read_csv("patches.csv"), pyogrio.raw.read("links.geojson")
    nodes, distances = np.loadtxt("conefor/nodes.txt"), np.loadtxt("conefor/distances.txt")
    with rasterio.open("patches.tif") as file:
        cells = np.bincount(file.read(1).ravel())[1:]
    np.testing.assert_array_equal(nodes, patches[["island", "area"]])
    np.testing.assert_array_equal(nodes[:, 1], cells * 30 * 30)
    np.testing.assert_allclose(distances, np.transpose(lines[3][:3]))


def write_cover(path, cells, west, north):
    transform = Affine(ARC_SECOND, 0, west, 0, -ARC_SECOND, north)
    rows, cols = cells.shape
    place = {"crs": "EPSG:4326", "transform": transform, "nodata": 0}
    with rasterio.open(path, "w", height=rows, width=cols, count=1, dtype="uint8", **place) as file:
        file.write(cells, 1)


def test_the_dask_recipe_gives_the_table_of_the_whole_mosaic():
    """Tiles as published: short at the edges, absent over the sea, with rounded corners."""
    with rasterio.open("examples/cover.tif") as file:
        cover = file.read(1)
    cover[:50, :50] = cover[:, 50:100] = 0
    write_cover("mosaic.tif", cover, 126.1, 34.9)
    Path("tiles").mkdir()
    for row in range(0, 120, 50):
        for col in range(0, 160, 50):
            if (tile := cover[row : row + 50, col : col + 50]).any():
                west, north = 126.1 + col * ARC_SECOND + row * 1e-13, 34.9 - row * ARC_SECOND
                write_cover(f"tiles/{col}_{row}.tif", tile, west, north)

    [recipe] = blocks("docs/large-maps.md", "python")
    Path("recipe.py").write_text(recipe, encoding="utf-8")
    # With no scheduler named, the recipe's client starts a cluster of its own, on loopback.
    environment = {k: v for k, v in os.environ.items() if k != "DASK_SCHEDULER_ADDRESS"}
    subprocess.run([sys.executable, "recipe.py"], check=True, env=environment)

    expected = pd.DataFrame(archipel.islands("mosaic.tif", land=[41, 42, 43], connectivity=8))
    assert len(expected) > 10
    pd.testing.assert_frame_equal(pd.read_csv("patches.csv"), expected, rtol=1e-9)


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", text(page)), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    return re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", FENCE.sub("", text(page)))


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    for file, anchor in links(page):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    assert {page for page in PAGES if page != "README.md"} <= {
        file for file, _ in links("README.md")
    }
