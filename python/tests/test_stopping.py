"""Long calls: they let other threads run, and end at a timeout or at Ctrl-C."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import wangbench as wb

# None of these ends by itself.
APERIODIC = wb.TileSet("jeandel-rao")
TORUS = wb.Problem(APERIODIC, 499, 503, wrap="xy")
LONG_CALLS = {
    "solve": lambda timeout: TORUS.solve(timeout),
    "solve in a team": lambda timeout: TORUS.solve(timeout, threads=2),
    "count": lambda timeout: TORUS.count(timeout=timeout),
    "dense count": lambda timeout: wb.Problem("cohen", 21, 21).count(timeout=timeout, threads=2),
    "chain": lambda timeout: wb.Problem("cohen", 40, 40).sample(sweeps=10**9, timeout=timeout),
    "no tiling to list": lambda timeout: next(TORUS.tilings(timeout=timeout)),
    "too many to list": lambda timeout: sum(map(len, wb.Problem("cohen", 9, 9).tilings(timeout=timeout))),
    "patterns": lambda timeout: wb.TileSet("cohen").patterns(9, 9, 1, timeout=timeout),
    "classify": lambda timeout: APERIODIC.classify(timeout),
}


def interrupt(call, first=lambda: None):
    """Presses Ctrl-C from another Python thread, which cannot run unless the call releases the lock."""
    timer = threading.Timer(0.2, lambda: (first(), signal.raise_signal(signal.SIGINT)))
    # A shell's background jobs start with Ctrl-C ignored.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            call()
    finally:
        timer.join()
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_a_call_that_has_no_timeout(name):
    interrupt(lambda: LONG_CALLS[name](None))


def test_a_listing_that_was_cut_short_never_looks_complete():
    tilings = TORUS.tilings()
    interrupt(lambda: next(tilings))
    with pytest.raises(RuntimeError, match="cancelled"):
        next(tilings)


@pytest.mark.parametrize("name", ["count", "no tiling to list", "too many to list", "patterns"])
def test_a_timeout_raises_where_a_part_would_pass_for_the_whole(name):
    with pytest.raises(TimeoutError, match="the time ran out"):
        LONG_CALLS[name](0.01)


def test_a_solve_that_times_out_is_neither_true_nor_false():
    result = TORUS.solve(timeout=0.01, proof=True)
    assert (result.satisfiable, result.tiling, result.proof) == (None, None, None)
    assert result.reason == "the time ran out"
    with pytest.raises(ValueError, match="neither true nor false"):
        bool(result)


def test_another_thread_solves_while_this_one_does():
    results = []
    interrupt(TORUS.solve, first=lambda: results.append(wb.Problem(APERIODIC, 10, 10).solve().satisfiable))
    assert results == [True]


def test_threads_share_a_tile_set():
    tiles = wb.TileSet("kari")
    problems = [wb.Problem(tiles, 3, 3, pins={(1, 1): [tile]}) for tile in range(len(tiles))]
    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(wb.Problem.count, problems)) == wb.Problem(tiles, 3, 3).count() > 0
