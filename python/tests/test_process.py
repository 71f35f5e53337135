"""What must not take the interpreter down: a lack of memory, and daemon threads at exit."""

import subprocess
import sys

import numpy as np
import pytest

import wangbench as wb

NEAR_THE_LIMIT = """
import itertools, pickle, resource
import numpy as np, pytest, wangbench as wb

problem, array = wb.Problem([(0, 0, 0, 0)], 7000, 7000), np.zeros((7000, 7000), np.int8)
holed = wb.Problem("cohen", 10**9, 2, holes=[(0, 0, 10**9)])
picture = wb.Problem("cohen", 8, 8).picture(tile_size=1000)
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + (16 << 20), resource.RLIM_INFINITY))
for call in (
    lambda: problem.verify(array),
    lambda: holed.holes,
    picture.png,
    lambda: wb.TileSet("cohen").patterns(6, 6, 0),
    lambda: wb.Problem("cohen", 9, 9, board=itertools.repeat("#" * 1000)),
    lambda: wb.generate("thrash", variables=999_998),
):
    with pytest.raises(MemoryError):
        call()
"""

DAEMONS = """
import threading, time
import numpy as np, wangbench as wb

problem, array = wb.Problem([(0, 0, 0, 0)], 300, 300), np.zeros((300, 300), np.int64)

def verify_forever():
    while True:
        problem.verify(array)

for _ in range(4):
    threading.Thread(target=verify_forever, daemon=True).start()
time.sleep(0.05)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_what_does_not_fit_raises_memory_error():
    subprocess.run([sys.executable, "-c", NEAR_THE_LIMIT], check=True)


def test_daemon_threads_do_not_abort_the_exit():
    for _ in range(4):
        subprocess.run([sys.executable, "-c", DAEMONS], check=True)


@pytest.mark.parametrize("dtype", ["i1", "u1", "<i2", ">i2", "u4", ">i8", "u8"])
def test_an_array_is_read_whatever_its_type_and_order(dtype):
    problem = wb.Problem("kari", 5, 3)
    tiling = problem.solve().tiling.astype(dtype)
    for array in (tiling, np.asfortranarray(tiling), np.repeat(tiling[::-1], 2, axis=1)[::-1, ::2]):
        problem.verify(array)
    tiling[1, 1] ^= 1
    with pytest.raises(ValueError):
        problem.verify(tiling)
