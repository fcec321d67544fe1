"""How often a thing is repeated. As a script, times a process for `measure.process`."""

import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

SLOW_SECONDS = 1
"""What takes this long is run once more, warm, and the lesser time counts."""
SLOWEST_SECONDS = 12
"""What takes this long is run once."""

BUDGET_SECONDS = 0.2
FEWEST_RUNS, MOST_RUNS = 3, 300


def typical_seconds(
    function: Callable[[], object], first_run: float, prepare: Callable[[], object] = lambda: None
) -> float:
    """The median time of further runs, so that both sides of a comparison are warm."""

    def run() -> float:
        prepare()
        started = time.perf_counter()
        function()
        return time.perf_counter() - started

    if first_run >= SLOW_SECONDS:
        return first_run if first_run >= SLOWEST_SECONDS else min(first_run, run())
    runs: list[float] = []
    deadline = time.perf_counter() + BUDGET_SECONDS
    while len(runs) < FEWEST_RUNS or (len(runs) < MOST_RUNS and time.perf_counter() < deadline):
        runs.append(run())
    return sorted(runs)[len(runs) // 2]


Streams = dict[int, int]
"""The descriptor that each of a process's standard streams gets."""


def _spawn(command: list[str], streams: Streams) -> int:
    """Start a process quickly. It counts all of this one's memory towards its peak."""
    actions = [(os.POSIX_SPAWN_DUP2, given, stream) for stream, given in streams.items()]
    return os.posix_spawnp(command[0], command, {}, file_actions=actions)


def _fork(command: list[str], streams: Streams) -> int:
    """Start a process more slowly. It counts only this one's heap."""
    if child := os.fork():
        return child
    for stream, given in streams.items():
        os.dup2(given, stream)
    os.execve(command[0], command, {})


def _run(
    start: Callable[[list[str], Streams], int], command: list[str], feed: list[str], output: int
) -> int:
    """Run the command to its end, and give its peak memory in bytes."""
    os.ftruncate(output, 0)
    os.lseek(output, 0, os.SEEK_SET)
    streams = {1: output}
    if feed:
        streams[0], sink = os.pipe()
        feeder = _spawn(feed, {1: sink})
        os.close(sink)
    _, status, usage = os.wait4(start(command, streams), 0)
    if feed:
        os.close(streams[0])
        os.waitpid(feeder, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return 1024 * usage.ru_maxrss


def _remove_output(command: list[str]) -> None:
    """Replacing a file would wait for the disk, which a first run does not."""
    if "-o" in command:
        Path(command[command.index("-o") + 1]).unlink(missing_ok=True)


def _main() -> None:
    command, feed = json.loads(sys.argv[1])
    output = os.memfd_create("output")
    _remove_output(command)
    started = time.perf_counter()
    peak = _run(_fork, command, feed, output)
    first = time.perf_counter() - started
    seconds = typical_seconds(
        lambda: _run(_spawn, command, feed, output), first, lambda: _remove_output(command)
    )
    print(json.dumps([seconds, peak, os.pread(output, 4096, 0).decode(errors="replace")]))


if __name__ == "__main__":
    _main()
