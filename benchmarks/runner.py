"""Runs a job in a process of its own, and keeps its result in a file."""

import importlib
import json
import multiprocessing
import os
import platform
import re
import shutil
import time
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from .bench import Bench
from .jobs import NAMES
from .results import Cost, JobResult, Row

PACKAGES = (
    "numpy opencv-python-headless scipy networkit landschaft w9-pathfinding "
    "rasterio pillow pandas dask dask-image scikit-image scikit-fmm dijkstra3d edt "
    "connected-components-3d"
)


def run_job(name: str, bench: Bench, folder: Path) -> bool:
    """Run a job and say whether it finished. No job inherits another's threads or heap."""
    bench.atlas.earth_npy()
    bench.scratch.mkdir(exist_ok=True)
    started = time.perf_counter()
    child = multiprocessing.get_context("spawn").Process(target=_run, args=(name, bench, folder))
    child.start()
    child.join()
    shutil.rmtree(bench.scratch)
    print(f"{name} took {time.perf_counter() - started:.0f} s\n", flush=True)
    return child.exitcode == 0


def load_results(folder: Path) -> list[JobResult]:
    """The latest result of every job that has one."""
    results = []
    for path in filter(Path.exists, (folder / f"{name}.json" for name in NAMES)):
        saved = json.loads(path.read_text(encoding="utf-8"))
        rows = [
            Row(**row | {side: Cost(**row[side]) for side in ("ours", "theirs")})
            for row in saved["rows"]
        ]
        results.append(JobResult(**saved | {"rows": rows}))
    return results


def _run(name: str, bench: Bench, folder: Path) -> None:
    job = importlib.import_module(f"{__package__}.jobs.{name}")
    rows = []
    for row in job.run(bench):
        rows.append(row)
        print(
            f"{name}: {row.case} {row.column}: {row.ours.seconds * 1e3:.4g} ms, "
            f"{row.speedup:.3g}× as fast as {row.against} {row.note}"
            + ("" if row.met else f" MISSES {row.target}"),
            flush=True,
        )
    title, _, description = str(job.__doc__).strip().partition("\n\n")
    result = JobResult(name, title.rstrip("."), description, _conditions(bench), rows)
    folder.mkdir(exist_ok=True)
    saved = json.dumps(asdict(result), ensure_ascii=False)
    (folder / f"{name}.json").write_text(saved + "\n", encoding="utf-8")


def _conditions(bench: Bench) -> str:
    cpu = Path("/proc/cpuinfo").read_text()
    model = next(iter(re.findall(r"model name\s*: (.*)", cpu)), platform.machine())
    vectors = [name for name in ("avx2", "avx512f", "asimd") if name in cpu.split()]
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES.split())
    return (
        f"Seed {bench.atlas.seed}. {model} ({', '.join(vectors)}), "
        f"{len(os.sched_getaffinity(0))} cores, {gigabytes:.0f} GiB, {platform.system()}. "
        f"Python {platform.python_version()}, {versions}."
    )
