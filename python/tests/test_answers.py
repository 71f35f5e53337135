"""Answers, against brute force that is written here."""

import itertools
import random
import tracemalloc

import numpy as np
import pytest

import wangbench as wb

STEPS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
CHECKERS = [("a", "c", "b", "d"), ("b", "d", "a", "c")]


def random_keys(seed):
    draw = random.Random(seed)
    width, height = draw.choice([(3, 2), (2, 3), (1, 4), (4, 1)])
    cells = list(itertools.product(range(width), range(height)))
    draw.shuffle(cells)
    return {
        "tiles": [tuple(draw.choices([0, "a"], [3, 1], k=4)) for _ in range(3)],
        "width": width,
        "height": height,
        "wrap": draw.choice([None, None, "x", "y", "xy"]),
        "holes": cells[: draw.randrange(2)],
        "pins": {cells[1]: draw.sample(range(3), 2)},
        "edges": {(*cells[2], draw.choice(list(STEPS))): 0},
    }


def brute_force(tiles, width, height, wrap, holes, pins, edges):
    cells = [cell for cell in itertools.product(range(width), range(height)) if cell not in holes]

    def fits(placed, x, y, side, name):
        color, (dx, dy) = tiles[placed[x, y]][side], STEPS[name]
        across = (
            (x + dx) % width if "x" in (wrap or "") else x + dx,
            (y + dy) % height if "y" in (wrap or "") else y + dy,
        )
        matches = across not in placed or tiles[placed[across]][side ^ 2] == color
        return matches and edges.get((x, y, name), color) == color

    for choice in itertools.product(range(len(tiles)), repeat=len(cells)):
        placed = dict(zip(cells, choice, strict=True))
        if all(placed[cell] in allowed for cell, allowed in pins.items()) and all(
            fits(placed, *cell, *side) for cell in cells for side in enumerate(STEPS)
        ):
            yield [[placed.get((x, y), -1) for x in range(width)] for y in range(height)]


def test_solve_count_and_tilings_agree_with_brute_force():
    answers = []
    for seed in range(150):
        keys = random_keys(seed)
        problem, expected = wb.Problem(**keys), sorted(brute_force(**keys))
        assert sorted(tiling.tolist() for tiling in problem.tilings()) == expected
        assert (problem.count(), problem.count(limit=2)) == (len(expected), min(len(expected), 2))
        result = problem.solve(proof=True, threads=1 + seed % 2)
        assert (result.satisfiable, bool(result), result.reason) == (bool(expected), bool(expected), None)
        if expected:
            assert result.tiling.tolist() in expected and result.proof is None
            problem.verify(result.tiling)
        else:
            assert result.tiling is None
            problem.check_proof(result.proof)
        answers.append(result.satisfiable)
    assert min(answers.count(True), answers.count(False)) >= 20


@pytest.mark.parametrize("count", [127, 128, 255, 256, 3000])
def test_high_tile_numbers_are_not_taken_for_holes(count):
    ring = [(0, (tile + 1) % count, 0, tile) for tile in range(count)]
    problem = wb.Problem(ring, 3, 1, pins={(0, 0): [count - 2]}, holes=[(2, 0)])
    tiling = problem.solve().tiling
    assert (tiling.dtype, tiling.tolist()) == (np.int16, [[count - 2, count - 1, -1]])
    problem.verify(tiling)


def test_a_large_tiling_is_copied_once():
    result = wb.Problem(CHECKERS, 1500, 1000, pins={(0, 0): [0]}).solve()
    tracemalloc.start()
    tiling = result.tiling
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert tiling.nbytes <= peak < 1.1 * tiling.nbytes and result.tiling is tiling
    assert np.array_equal(tiling, np.indices((1000, 1500)).sum(axis=0) % 2)


def test_listing_ends_where_only_counting_colours_shows_that_there_is_no_tiling():
    halves, border = np.eye(4, dtype=int), dict.fromkeys(STEPS, 0)
    beside_holes = [(1, 0, "west"), (0, 1, "north"), (28, 29, "east"), (29, 28, "south")]
    board = wb.Problem(
        halves, 30, 30, holes=[(0, 0), (29, 29)], edges=dict.fromkeys(beside_holes, 0), **border
    )
    assert list(board.tilings()) == []


def test_counts_and_limits_have_any_size():
    problem = wb.Problem("cohen", 9, 9)
    assert problem.count() == 2 ** (9 * 9 + 9 + 9)
    assert (problem.count(limit=2**70 + 1), problem.count(limit=np.int8(0))) == (2**70 + 1, 0)


def test_a_seed_repeats_and_weights_steer_it():
    problem = wb.Problem([(0, 0, 0, 0)] * 2, 30, 30, weights=[1, 9.0])
    first, again, other = (problem.solve(seed=seed).tiling for seed in (1, np.uint8(1), 2**64 - 1))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert 0.8 < first.mean() < 0.97


def test_a_formula_has_its_assignments():
    problem = wb.Problem.parse("p cm13 3 3\n1 2 3 0\n1 2 3 0\n1 2 3 0\n")
    assert sorted(problem.solve().assignment) == [False, False, True]
    assert problem.count() == len(list(problem.tilings())) == 3
    assert wb.Problem("cohen", 2, 2).solve().assignment is None


def test_verify_names_the_fault_in_an_array_of_any_layout():
    problem = wb.Problem(CHECKERS, 3, 2, pins={(0, 0): [0]})
    rows = np.array([[0, 1, 0], [1, 0, 1]])
    for tiling in (rows.tolist(), rows.astype(">u4"), np.asfortranarray(rows, "int16"), rows[:, ::-1]):
        problem.verify(tiling)
    for tiling, cause in [
        (1 - rows, r"\(0, 0\)"),
        (rows.T, "2×3"),
        (rows + 65536, "tile numbers below"),
        (rows - 2, "tile numbers below"),
        (rows * 1.0, "of integers"),
        (rows[0], r"an array \[y, x\]"),
        (rows[:0], "tiling: "),
    ]:
        with pytest.raises(ValueError, match=cause):
            problem.verify(tiling)


def test_a_proof_is_checked_from_bytes_or_a_file(tmp_path):
    clash = wb.Problem(CHECKERS, 4, 4, pins={(0, 0): [0], (2, 0): [1]})
    proof, path = clash.solve(proof=True).proof, tmp_path / "clash.proof"
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        path.write_text(proof.decode(), encoding=encoding, newline="\r\n")
        clash.check_proof(path)
    assert clash.solve().proof is None
    assert clash.core(str(path)) != clash and clash.core(proof).count() == 0
    for problem, wrong, cause in [
        (wb.Problem(CHECKERS, 4, 4), path, r"clash.proof: line \d"),
        (clash, b"nonsense", "^line 1, column 1: expected"),
        (clash, tmp_path / "missing", "missing: cannot read the proof"),
    ]:
        with pytest.raises(ValueError, match=cause):
            problem.check_proof(wrong)


def test_a_class_comes_with_evidence_that_holds():
    periodic = wb.TileSet(CHECKERS).classify(evidence=True)
    wb.Problem(CHECKERS, periodic["width"], periodic["height"], wrap="xy").verify(periodic["tiling"])
    tiles = wb.TileSet([(0, 1, 0, 0), (0, 2, 0, 1)])
    assert tiles.classify() == {"class": "finite", "largest_square": 2}
    finite = tiles.classify(timeout=None, evidence=True)
    wb.Problem(tiles, 2, 2).verify(finite["tiling"])
    wb.Problem(tiles, 3, 3).check_proof(finite["proof"])
    assert list(wb.TileSet("jeandel-rao").classify(timeout=0.01)) == ["class", "square_found"]


def test_methods_and_options_are_chosen_by_name():
    problem = wb.Problem(CHECKERS, 4, 4)
    for only in ["cdcl", ["cdcl"]]:
        assert problem.solve(only=only).satisfiable is True
        assert problem.solve(only=only, without=only).satisfiable is None
    with pytest.raises(ValueError, match="no method"):
        problem.solve(without=["guess"])
    with pytest.raises(ValueError, match="no option"):
        problem.solve(options={"luck": 1})


def test_a_core_says_whether_it_is_minimal():
    odd = wb.Problem(CHECKERS, 5, 4, wrap="x")
    proof = odd.solve(proof=True).proof
    assert (odd.minimality, odd.core(proof).minimality) == (None, "minimal")
    assert odd.core(proof, shrink_seconds=0).minimality == "unknown"
    with pytest.raises(ValueError, match="shrink_seconds"):
        odd.core(proof, shrink_seconds=-1)
