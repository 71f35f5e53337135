"""Pieces, symbols and borders as keywords, and their answers as arrays."""

import json
import pickle

import pytest

import wangbench as wb


def test_pieces_come_back_numbered():
    problem = wb.Problem(pieces=["domino", {"shape": "#/#/#", "turns": False}], board=["###", "#"])
    result = problem.solve()
    assert result.pieces.tolist() == problem.pieces_of(result.tiling).tolist() == [[0, 1, 1], [0, -1, -1]]
    assert (result.text, result.symbols) == ("ABB\nA  \n", None)
    with pytest.raises(ValueError, match="the tiling is invalid"):
        problem.pieces_of(result.tiling[::-1])


def test_symbols_come_back_as_characters():
    problem = wb.Problem(symbols="é♥", forbidden=["éé", "♥♥", "é/é"], given=["é"], board=["###", "#"])
    result = problem.solve()
    assert result.symbols.tolist() == [["é", "♥", "é"], ["♥", " ", " "]]
    assert problem.symbols_of(result.tiling).tolist() == result.symbols.tolist()
    assert (problem.text_of(result.tiling), result.pieces) == ("é♥é\n♥  \n", None)


def test_a_stated_problem_is_saved_as_stated_and_reduced_to_plain_tiles(tmp_path):
    keys = {"symbols": ".o", "forbidden": ["oo", "o/o"], "weights": [1, 2], "width": 3, "height": 3}
    problem = wb.Problem(**keys, given=["", "?o"])
    problem.save(tmp_path / "stated.json")
    assert json.loads((tmp_path / "stated.json").read_text()) == keys | {"given": ["", "?o"]}
    assert pickle.loads(pickle.dumps(problem)) == problem != problem.reduce()
    assert (problem.reduce().tiles, problem.reduce().count()) == (problem.tiles, 16)


def test_a_border_keeps_pieces_out_of_holes():
    dominoes, corners = wb.generate("pack:domino", 4).tiles, [(0, 0), (3, 3)]
    assert wb.Problem(dominoes, 4, 4, border=0, holes=corners).count() == 0
    with pytest.warns(UserWarning, match="`border`"):
        assert wb.Problem(dominoes, 4, 4, north=0, east=0, south=0, west=0, holes=corners).count() > 0
