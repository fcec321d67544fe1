"""How often a thing is repeated. As a script, times a process for `measure.process`."""

import json
import os
import sys
import time
from collections.abc import Callable

SLOW_SECONDS = 1.0
"""What takes this long is run once."""

BUDGET_SECONDS = 0.2
FEWEST_RUNS, MOST_RUNS = 3, 300


def typical_seconds(function: Callable[[], object], first_run: float) -> float:
    """The median time of further runs, or that of the first if it was slow."""
    if first_run >= SLOW_SECONDS:
        return first_run
    runs: list[float] = []
    deadline = time.perf_counter() + BUDGET_SECONDS
    while len(runs) < FEWEST_RUNS or (len(runs) < MOST_RUNS and time.perf_counter() < deadline):
        started = time.perf_counter()
        function()
        runs.append(time.perf_counter() - started)
    return sorted(runs)[len(runs) // 2]


def _run(command: list[str], feed: list[str], output: int) -> int:
    """Run the command to its end, and give its peak memory in bytes."""
    os.ftruncate(output, 0)
    os.lseek(output, 0, os.SEEK_SET)
    streams = [(os.POSIX_SPAWN_DUP2, output, 1)]
    if feed:
        source, sink = os.pipe()
        feeder = os.posix_spawnp(feed[0], feed, {}, file_actions=[(os.POSIX_SPAWN_DUP2, sink, 1)])
        os.close(sink)
        streams.append((os.POSIX_SPAWN_DUP2, source, 0))
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, {}, file_actions=streams), 0)
    if feed:
        os.close(source)
        os.waitpid(feeder, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return 1024 * usage.ru_maxrss


def _main() -> None:
    command, feed = json.loads(sys.argv[1])
    output = os.memfd_create("output")
    started = time.perf_counter()
    peak = _run(command, feed, output)
    first = time.perf_counter() - started
    seconds = typical_seconds(lambda: _run(command, feed, output), first)
    print(json.dumps([seconds, peak, os.pread(output, 4096, 0).decode(errors="replace")]))


if __name__ == "__main__":
    _main()
