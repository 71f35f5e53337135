"""Counts by height, use and weight, shards, samples, and the CNF for model counters."""

from collections import Counter
from decimal import Decimal

import pytest

import wangbench as wb


def hard_squares(width, height, **keys):
    return wb.Problem(symbols=".o", forbidden=["oo", "o/o"], width=width, height=height, **keys)


def test_each_height_has_the_count_of_that_height():
    counts = hard_squares(4, 5).count(each_height=True)
    assert counts == {height: hard_squares(4, height).count() for height in range(1, 6)}
    assert counts[4] == 1234


def test_tilings_are_counted_by_their_use_of_a_symbol():
    assert hard_squares(3, 3).count(by=[1]) == {0: 1, 1: 9, 2: 24, 3: 22, 4: 6, 5: 1}


def test_a_weighted_sum_is_an_int_or_a_decimal():
    by_use = hard_squares(5, 5).count(by=[1]).items()
    assert hard_squares(5, 5, weights=[1, 10**20]).count(weighted=True) == sum(n * 10 ** (20 * k) for k, n in by_use)
    rounded = hard_squares(5, 5, weights=[1e-200, 0.1]).count(weighted=True)
    exact = sum(n * Decimal("0.1") ** k * Decimal("1e-200") ** (25 - k) for k, n in by_use)
    assert abs(rounded / exact - 1) < Decimal("1e-13")


def test_shares_merge_from_bytes_and_from_files(tmp_path):
    problem = hard_squares(10, 10)
    first, second = (problem.count(shard=(shard, 2), threads=2) for shard in (1, 2))
    (tmp_path / "second").write_bytes(second)
    assert problem.count(merge=[tmp_path / "second", first]) == 2030049051145980050
    with pytest.raises(ValueError, match="shard 2/2 is missing"):
        problem.count(merge=[first])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"by": [2]}, "there is no symbol 2"),
        ({"shard": (3, 2)}, "from 1 to the number of shards"),
        ({"weighted": True, "limit": 5}, "at most one"),
        ({"each_height": True}, "no holes"),
        ({"memory_limit_mib": 0}, "memory_limit_mib: "),
    ],
)
def test_a_bad_question_is_refused(keys, message):
    with pytest.raises(ValueError, match=message):
        hard_squares(3, 3, holes=[(1, 1)]).count(**keys)


def test_what_does_not_fit_says_how_much_it_needs():
    with pytest.raises(MemoryError, match=r"needs \d+ MiB"):
        hard_squares(36, 36).count(memory_limit_mib=16)
    with pytest.raises(MemoryError, match="sweeps"):
        hard_squares(60, 60).sample()


@pytest.mark.parametrize("sweeps", [None, 1])
def test_samples_follow_the_weights_and_the_seed(sweeps):
    problem = hard_squares(2, 1, weights=[1, 4])
    drawn = [problem.text_of(tiling).strip() for tiling in problem.sample(number=900, seed=3, sweeps=sweeps)]
    assert Counter(drawn) == pytest.approx({"..": 100, "o.": 400, ".o": 400}, abs=60)
    assert drawn[:50] == [problem.text_of(t).strip() for t in problem.sample(number=50, seed=3, sweeps=sweeps)]


def test_there_is_no_sample_without_a_tiling():
    with pytest.raises(ValueError, match="no tiling"):
        wb.Problem(pieces=["domino"], width=3, height=3).sample()


def test_the_exact_cnf_has_a_model_for_each_tiling():
    problem = wb.Problem([(0, 0, 0, 0), (0, 0, 0, 0)], 2, 1)
    header, *lines = [line.split() for line in problem.export(exact=True).splitlines() if line[0] != "c"]
    clauses = [[int(word) for word in line[:-1]] for line in lines]
    models = sum(
        all(any((bits >> abs(literal) - 1 & 1) == (literal > 0) for literal in clause) for clause in clauses)
        for bits in range(2 ** int(header[2]))
    )
    assert models == problem.count() == 4
