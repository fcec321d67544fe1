"""Under any limit on the address space, a job answers or says that it lacks memory."""

import os
import subprocess
import sys

import numpy as np
import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")

# Otherwise the allocator maps a gigabyte before the limit is set.
NO_ARENA = {**os.environ, "MIMALLOC_ARENA_RESERVE": "0"}

SWEEP = """
import os, resource, sys
import numpy as np
import archipel

rng = np.random.default_rng(1)
noise = rng.random((700, 700)) < 0.6
noise[0], noise[:, -1] = True, True
cover = rng.integers(0, 4, noise.shape, np.uint8)
archipel.label([[1]])
for spare in 0, 4, 12, 24, 48, 96, 400, 3000:
    if os.fork() == 0:
        limit = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (limit + (spare << 20),) * 2)
        try:
            archipel.{call}
        except MemoryError:
            os._exit(7)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.parametrize(
    "call",
    [
        "label(cover)",
        "islands(cover, objects=True)",
        "islands(noise, diameter=True, min_area=2)",
        "links(cover, within=2)",
        "links(noise, spanning=True)",
        "nearest(noise, cell_size=(1, 2))",
        "distance(cover, inside=True, cell_size=2)",
        "path(noise, metric='euclidean')",
        "path(noise, cross=3)",
        "diameter(noise, metric='any-angle')",
        "links(noise, cost={'*': 2}, spanning=True)",
        "nearest(noise, cost=cover)",
        "islands(noise, outlines=True)",
        "islands(noise.reshape(49, 100, 100))",
    ],
)
def test_python_raises_and_goes_on(call):
    statuses = subprocess.check_output(
        [sys.executable, "-c", SWEEP.format(call=call)], env=NO_ARENA
    ).split()
    assert set(statuses) == {b"0", b"7"}


def test_the_command_says_so_and_leaves_no_file(tmp_path):
    np.save(tmp_path / "cover.npy", np.random.default_rng(1).integers(0, 4, (800, 800), np.uint8))
    code = """
import resource, sys
from archipel import _native
limit = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (limit + (int(sys.argv[1]) << 20),) * 2)
sys.exit(_native.run_command("archipel islands cover.npy -q -o islands.csv".split()))
"""
    statuses = set()
    for spare in 2, 30, 120, 3000:
        command = [sys.executable, "-c", code, str(spare)]
        done = subprocess.run(command, cwd=tmp_path, env=NO_ARENA, capture_output=True, text=True)
        left = {path.name for path in tmp_path.iterdir()} - {"cover.npy"}
        statuses.add(done.returncode)
        assert left == ({"islands.csv"} if done.returncode == 0 else set())
        assert done.returncode == 0 or "memory" in done.stderr
        (tmp_path / "islands.csv").unlink(missing_ok=True)
    assert statuses == {0, 1}
