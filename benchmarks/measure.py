"""The time and peak memory of a call or of a whole process, on Linux."""

import ctypes
import json
import multiprocessing
import re
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from .results import Cost
from .stopwatch import typical_seconds

T = TypeVar("T")


def call(function: Callable[[], T]) -> tuple[Cost, T]:
    """The time of a call, and its answer. Its memory needs a fresh process."""
    started = time.perf_counter()
    answer = function()
    return Cost(typical_seconds(function, time.perf_counter() - started), 0), answer


def call_with_memory(function: Callable[[], T]) -> tuple[Cost, T]:
    """The same, with what the call adds to a fresh process. `function` has to pickle."""
    cost, answer = call(function)
    with multiprocessing.get_context("spawn").Pool(1) as fresh:
        return Cost(cost.seconds, fresh.apply(_added_bytes, [function])), answer


def _added_bytes(function: Callable[[], object]) -> int:
    ctypes.CDLL(None).malloc_trim(0)  # or the call would reuse the pages that unpickling freed
    Path("/proc/self/clear_refs").write_text("5")  # resets the high-water mark
    before = _status_bytes("VmRSS")
    function()
    return max(0, _status_bytes("VmHWM") - before)


def process(command: Sequence[object], feed: Sequence[object] = ()) -> tuple[Cost, str]:
    """The cost of a process and the start of its output. The `feed` command is piped into it."""
    # A child's peak counts its parent's memory, so a small process does the launching.
    launcher = [sys.executable, "-S", str(Path(__file__).with_name("stopwatch.py"))]
    request = json.dumps([list(map(str, command)), list(map(str, feed))])
    seconds, peak, output = json.loads(subprocess.check_output([*launcher, request]))
    return Cost(seconds, peak), output


def _status_bytes(field: str) -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(re.findall(rf"{field}:\s*(\d+) kB", status)[0])
