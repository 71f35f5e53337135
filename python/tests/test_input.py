"""What can be given as a tile set or a problem, and how mistakes are refused."""

import errno
import itertools
import json
import pickle
from fractions import Fraction
from types import MappingProxyType

import numpy as np
import pytest

import wangbench as wb

TILES = [(0, "a", 1, -2), (1, -2, 0, "a"), ("007", "é", 0, 0)]
FILE = {
    "tiles": TILES,
    "order": "ENWS",
    "weights": [1, 2.5, 3],
    "width": 3,
    "height": 2,
    "wrap": "x",
    "north": "a",
    "east": [None, 0],
    "south": [1, None, "absent"],
    "west": 0,
    "holes": [[2, 1]],
    "edges": [{"x": 1, "y": 0, "side": "south", "color": -2}],
    "pins": [{"x": 0, "y": 1, "tiles": [0, 2]}],
    "comment": "every key",
}


class SageInteger:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


def test_each_key_of_a_file_is_a_keyword(tmp_path):
    problem, path = wb.Problem(**FILE), tmp_path / "problem.json"
    assert problem == wb.Problem.parse(json.dumps(FILE))
    assert problem == wb.Problem(**FILE | {"edges": {(1, 0, "south"): -2}, "pins": {(0, 1): {2, 0}}})
    for key in FILE.keys() - {"tiles", "width", "height", "comment"}:
        assert problem != wb.Problem(**FILE | {key: None}), key
    problem.save(path)
    assert json.loads(path.read_text(encoding="utf-8"))["comment"] == "every key"
    assert wb.Problem.load(path).tiles == problem.tiles
    assert (wb.Problem.load(str(path)).width, problem.height) == (3, 2)


def test_numbers_and_lists_may_be_of_any_type():
    tiles = [(0, 1, 0, 1), (2, 3, 2, 3)]
    plain = wb.Problem(tiles, 4, 3, holes=[(1, 2)], pins={(3, 0): [1]}, north=[0] * 4, weights=[0.5, 2])
    assert plain == wb.Problem(
        np.array(tiles),
        np.int32(4),
        SageInteger(3),
        holes=np.array([[1, 2]], dtype=float),
        pins={(np.int64(3), SageInteger(0)): np.array([1])},
        north=itertools.repeat("0", 4),
        weights=(Fraction(1, 2), np.float32(2)),
    )
    assert plain.solve(Fraction(100), seed=SageInteger(1), threads=SageInteger(1)).satisfiable is False


def test_a_tile_set_is_a_sequence_of_its_tiles(tmp_path):
    tiles = wb.TileSet(TILES)
    assert (list(tiles), len(tiles), tiles[-1], tiles[np.int16(0)]) == (TILES, 3, TILES[2], TILES[0])
    for index in (3, -4):
        with pytest.raises(IndexError):
            tiles[index]
    assert wb.TileSet([(east, north, west, south) for north, east, south, west in TILES], "ENWS") == tiles
    (tmp_path / "pasted.txt").write_text("tiles = [(2, 1, 4, 3)]")
    assert list(wb.TileSet(tmp_path / "pasted.txt", order="ENWS")) == [(1, 2, 3, 4)]
    weighted = wb.TileSet(tiles, weights=[1, 2, 3])
    weighted.save(tmp_path / "set.json")
    assert wb.TileSet(str(tmp_path / "set.json")) == weighted != tiles
    assert (weighted.weights, tiles.weights) == ([1, 2, 3], None)


def test_sets_and_problems_can_go_to_another_process():
    formula = wb.Problem.parse("p cm13 3 3\n1 2 3 0\n1 2 3 0\n1 2 3 0\n")
    pinned = wb.Problem("kari", 3, 2, pins={(1, 1): [4]})
    for thing in (wb.TileSet(TILES, weights=[1, 2, 3]), pinned, formula):
        assert pickle.loads(pickle.dumps(thing)) == thing
    assert pickle.loads(pickle.dumps(formula)).solve().assignment.count(True) == 1


@pytest.mark.parametrize(
    "change",
    [
        {"width": -1},
        {"width": 0},
        {"width": 2.5},
        {"width": "3"},
        {"width": True},
        {"width": 10**6, "height": 10**6},
        {"widht": 3},
        {"wrap": "z"},
        {"order": "NEWN"},
        {"tiles": [[1, 2, 3]]},
        {"tiles": [[1, 2, 3, None]]},
        {"pieces": ["L3"]},
        {"weights": [1, 2]},
        {"weights": [1, 2, 0]},
        {"north": [0, 0]},
        {"north": [0, [0], 0]},
        {"holes": [[3, 0]]},
        {"holes": [[1]]},
        {"edges": [{"x": 0, "y": 0, "side": "up", "color": 0}]},
        {"pins": [{"x": 0, "y": 0, "tiles": [3]}]},
        {"pins": [{"x": 0, "y": -1, "tiles": [0]}]},
        {"pins": [{"x": 0, "y": 0}]},
    ],
    ids=str,
)
def test_a_bad_keyword_gets_the_message_of_a_bad_file(change):
    with pytest.raises(ValueError) as from_keywords:
        wb.Problem(**FILE | change)
    with pytest.raises(ValueError) as from_file:
        wb.Problem.parse(json.dumps(FILE | change))
    assert str(from_file.value).endswith(f": {from_keywords.value}")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda _: wb.TileSet("jeandel"), "no such file.*jeandel-rao"),
        (lambda _: wb.TileSet("cohen", order="ENWS"), "a built-in set has its order"),
        (lambda _: wb.TileSet(wb.TileSet("cohen"), order="ENWS"), "a built-in set has its order"),
        (lambda _: wb.TileSet(itertools.repeat((0, 0, 0, 0))), "more than the limit"),
        (lambda _: wb.TileSet([b"abcd"]), r"tiles\[0\]: invalid type: bytes"),
        (lambda _: wb.Problem.load("missing.json"), "missing.json: cannot read the file"),
        (lambda _: wb.Problem("cohen", 2, 2, pins={3: [0]}), r"pins\[0\]: expected a tuple \(x, y\)"),
        (lambda _: wb.Problem("cohen", 2, 2, pins=[(0, 0, [0], 1)]), "no more than 3 items"),
        (lambda _: wb.Problem("cohen", 2, 2, holes=np.eye(2, dtype=bool)), r"holes\[0\]\[0\].*boolean"),
        (lambda _: wb.Problem("cohen", 2, 2, holes={(0, 0): 1}), "an entry of a dict"),
        (lambda problem: problem.solve(timeout=0), "timeout: "),
        (lambda problem: problem.solve(timeout=float("nan")), "timeout: "),
        (lambda problem: problem.solve(threads=0), "threads: .* 1 to 1024"),
        (lambda problem: problem.solve(seed=-1), "seed: "),
        (lambda problem: problem.count(limit=-1), "limit: "),
        (lambda problem: problem.tiles.patterns(0, 1, 1), "width: "),
        (lambda problem: problem.tiles.patterns(1, 1, 10**6), "width, height and radius: "),
    ],
)
def test_other_mistakes_name_their_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(wb.Problem("cohen", 2, 2))


def test_an_exception_in_the_users_iterator_is_passed_on():
    with pytest.raises(ZeroDivisionError):
        wb.Problem("cohen", 2, 2, holes=((0, 1 // y) for y in (1, 0)))


def test_a_file_that_cannot_be_written_is_named(tmp_path):
    path = tmp_path / "no" / "folder.json"
    with pytest.raises(FileNotFoundError, match="cannot write the file") as raised:
        wb.Problem("cohen", 2, 2).save(path)
    assert (raised.value.errno, raised.value.filename) == (errno.ENOENT, str(path))


def test_a_colour_is_any_hashable_object(tmp_path):
    half, pair = Fraction(1, 2), (0, 1)
    listed = [(half, pair, half, pair), (Fraction(2), (1, 0), 2, (True, 0.0)), (2**80, True, 2**80, 1)]
    tiles = wb.TileSet(listed)
    assert list(tiles)[:2] == listed[:2] == list(pickle.loads(pickle.dumps(tiles)))[:2]
    assert wb.Problem(tiles, 1, 1, wrap="xy").count() == 3
    problem = wb.Problem(tiles, 1, 2, west=pair, north=[0.5], edges={(0, 1, "east"): pair})
    assert problem.count() == 1
    assert pickle.loads(pickle.dumps(problem)).edges[0, 1, "west"] == pair
    tiles.save(tmp_path / "set.json")
    assert wb.Problem(tmp_path / "set.json", 1, 2, west=pair, north=half).count() == 1
    assert wb.TileSet(["FOJO", "FOHL"], order="ENWS")[1] == ("O", "F", "L", "H")


def test_unequal_colours_that_print_alike_stay_apart():
    class Color:
        def __str__(self):
            return "grey"

    one, other = Color(), Color()
    assert wb.Problem([(one, 0, other, 0)], 1, 2).count() == 0
    assert wb.Problem([(one, 0, one, 0)], 1, 2, north=other).count() == 0
    with pytest.raises(ValueError, match="expected a colour"):
        wb.TileSet([(float("nan"), 0, 0, 0)])


def test_weights_survive_pickling_and_saving(tmp_path):
    for weight in (1 / 11, 0.1 + 0.2, 1e-300 / 3):
        problem = wb.Problem([(0, 0, 0, 0)], 1, 1, weights=[weight])
        problem.save(tmp_path / "problem.json")
        for copy in (wb.Problem.load(tmp_path / "problem.json"), pickle.loads(pickle.dumps(problem))):
            assert copy.tiles.weights == [weight]


def test_a_problem_shows_its_conditions_as_its_keywords_take_them():
    pins, edges = {(0, 1): [0, 2]}, {(1, 0, "south"): 1}
    keywords = {"holes": [(2, 1)], "pins": MappingProxyType(pins), "edges": MappingProxyType(edges)}
    problem = wb.Problem(TILES, 3, 2, wrap="x", **keywords)
    assert (problem.holes, problem.pins, problem.edges, problem.wrap) == ([(2, 1)], pins, edges, "x")
    assert repr(problem) == "<wangbench.Problem: 3×2, 3 tiles, 1 hole, 1 pin, 1 edge>"
    assert len({wb.TileSet(TILES), problem.tiles, wb.TileSet("kari")}) == 2


def test_results_can_go_to_another_process():
    for size, keywords in [(4, {}), (3, {"proof": True}), (3, {"only": ["lns"], "timeout": 0.01})]:
        result = wb.Problem(pieces=["domino"], width=size, height=size).solve(**keywords)
        copy = pickle.loads(pickle.dumps(result))
        for name in ("problem", "satisfiable", "reason", "proof", "statistics", "text"):
            assert getattr(copy, name) == getattr(result, name), name


def test_generate_makes_problems_and_formulas():
    assert wb.generate("pack:domino", 4).count() == 36
    assert wb.generate("pack:L3", (2, 3)) == wb.generate("pack:L3", "2x3")
    assert wb.generate("holed:L3,2", 12, seed=1).holes != wb.generate("holed:L3,2", 12, seed=3).holes
    assert wb.generate("planted", variables=6).solve().assignment.count(True) == 2
    with pytest.raises(ValueError, match="family of formulas"):
        wb.generate("planted", 6)
