"""Threads, signals, `fork`, memory limits and the installed command."""

import signal
import subprocess
import sys
import sysconfig
import textwrap
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from numpy.testing import assert_equal

import archipel

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX")

ENDLESS = "np.broadcast_to(np.uint8(0), (10**7, 10**6))"
"""A map that takes no memory, and many minutes to read."""


def run(code):
    """Run in a new interpreter, so that a hang fails the test rather than the whole run."""
    program = "import archipel, numpy as np, os, signal, threading\n" + textwrap.dedent(code)
    return subprocess.check_output([sys.executable, "-c", program], text=True, timeout=60).split()


@posix
@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_call_that_has_released_the_lock(threads):
    # The timer's thread can only run, and send the signal, if the call released the lock.
    code = f"""
        signal.signal(signal.SIGINT, signal.default_int_handler)
        bridge, endless = archipel.bridge, {ENDLESS}
        threading.Timer(0.2, os.kill, (os.getpid(), {signal.SIGINT})).start()
        try:
            bridge(endless, threads={threads})
        except KeyboardInterrupt:
            print("stopped", bridge([[1, 0, 1]]).length)
    """
    assert run(code) == ["stopped", "1"]


@posix
def test_a_signal_handlers_own_exception_comes_through():
    code = f"""
        def ring(*_):
            raise TimeoutError
        bridge, endless = archipel.bridge, {ENDLESS}
        signal.signal(signal.SIGALRM, ring)
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        try:
            bridge(endless)
        except TimeoutError:
            print("rang")
    """
    assert run(code) == ["rang"]


@posix
def test_threads_work_after_fork():
    code = """
        land = np.random.default_rng(0).random((1500, 1500)) < 0.5
        count = lambda: archipel.label(land, threads=2)[1]
        before = count()
        if os.fork() == 0:
            signal.alarm(30)
            os._exit(int(count() != before))
        print(os.wait()[1], count() == before)
    """
    assert run(code) == ["0", "True"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")
def test_an_output_that_cannot_fit_is_a_memory_error():
    code = """
        import resource
        resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
        try:
            archipel.label(np.broadcast_to(np.zeros(50_000, bool), (50_000, 50_000)), threads=2)
        except MemoryError as error:
            print(error)
    """
    assert any(word.isdigit() and 10_000 <= int(word) <= 10_300 for word in run(code))


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")
@pytest.mark.parametrize(
    "call",
    [
        "links(np.indices((600, 600)).sum(axis=0) % 2, within=1000, threads=2)",
        "links(np.tile(np.eye(2, dtype=bool), (3000, 3000)), spanning=True, threads=2)",
        "bridge(far_apart, threads=2)",
        "path(far_apart, cross=10**9, threads=2)",
    ],
)
def test_a_search_that_cannot_fit_is_a_memory_error(call):
    code = f"""
        import resource
        far_apart = np.zeros((1, 10**8), bool)
        far_apart[0, [0, -1]] = True
        archipel.label(np.eye(2000), threads=2)
        pages = int(open("/proc/self/statm").read().split()[0])
        limit = pages * resource.getpagesize() + (500 << 20)
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        try:
            archipel.{call}
        except MemoryError as error:
            print("refused", error)
    """
    assert "refused" in run(code)


def test_calls_from_several_threads(rng):
    maps = rng.random((8, 700, 700)) < 0.5
    with ThreadPoolExecutor(4) as pool:
        assert_equal(list(pool.map(archipel.label, maps)), list(map(archipel.label, maps)))


def test_only_numpy_is_imported():
    code = """
        import sys
        archipel.islands([[1, 0, 1]])
        print(*{"dask", "pandas", "scipy", "xarray"} & set(sys.modules))
    """
    assert run(code) == []


@pytest.mark.parametrize(
    "command",
    [[Path(sysconfig.get_path("scripts"), "archipel")], [sys.executable, "-m", "archipel"]],
)
def test_the_command_is_installed(command):
    def call(*arguments, text):
        done = subprocess.run([*command, *arguments], input=text, capture_output=True, text=True)
        return done.returncode, done.stdout

    assert call("bridge", text="1 0 0 1\n") == (0, "2\n")
    assert call("bridge", text="1 0\n1 0 1 1\n0\n") == (1, "")
    assert call("bridge", "--no-such-option", text="") == (2, "")
