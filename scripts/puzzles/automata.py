"""Puzzles whose rows and columns are each read by an automaton."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import combinations, groupby, product

from puzzle import Bits, Cell, Puzzle, Tile, family


def read_lines(
    puzzle: Puzzle,
    columns: Sequence[Hashable],
    rows: Sequence[Hashable],
    end: Hashable,
    step: Callable[[Hashable, int], Hashable | None],
) -> None:
    """Bits that take an automaton from each line's own state to `end`. `step` gives None to refuse."""

    def moves(starts: Sequence[Hashable]) -> list[tuple[Hashable, int, Hashable]]:
        states, found = list(dict.fromkeys(starts)), []
        for state, bit in ((state, bit) for state in states for bit in (0, 1)):
            if (after := step(state, bit)) is not None:
                found.append((state, bit, after))
                states += [after] * (after not in states)
        return found

    pairs = product(moves(columns), moves(rows))
    puzzle.add((north, east, south, west) for (north, bit, south), (west, same, east) in pairs if bit == same)
    puzzle.borders = {"north": list(columns), "west": list(rows)}
    puzzle.close(end, "south", "east")


def lines_of(puzzle: Puzzle, picture: dict[Cell, int]) -> tuple[list[Bits], list[Bits]]:
    rows = [tuple(picture[x, y] for x in range(puzzle.width)) for y in range(puzzle.height)]
    return list(zip(*rows, strict=True)), rows


@family
def tomography(puzzle: Puzzle) -> None:
    """A picture with given sums of its rows and columns. The parameter is its density."""
    columns, rows = lines_of(puzzle, puzzle.picture(puzzle.parameter / 100))

    def step(left: Hashable, bit: int) -> int | None:
        assert isinstance(left, int)
        return left - bit if left >= bit else None

    read_lines(puzzle, [sum(line) for line in columns], [sum(line) for line in rows], 0, step)


@family
def nonogram(puzzle: Puzzle) -> None:
    """A picture with given runs in its rows and columns. The parameter is its density."""

    def word(line: Bits) -> str:
        return (
            "".join("." + "#" * len(list(run)) for bit, run in groupby(line) if bit).replace("#.", "#_.")
            + "$"
        )

    def step(rest: Hashable, bit: int) -> str | None:
        assert isinstance(rest, str)
        if bit:
            return rest.lstrip(".")[1:] if rest.lstrip(".")[0] == "#" else None
        return None if rest[0] == "#" else rest.lstrip("_")

    columns, rows = lines_of(puzzle, puzzle.picture(puzzle.parameter / 100))
    read_lines(puzzle, [word(line) for line in columns], [word(line) for line in rows], "$", step)


@family
def binairo(puzzle: Puzzle) -> None:
    """Half of each line is ones, and no three neighbours are equal. The parameter is not used."""

    def step(state: Hashable, bit: int) -> Hashable | None:
        if not isinstance(state, tuple):
            return None
        zeros, ones, run = state
        left = (zeros - (1 - bit), ones - bit)
        if min(left) < 0 or run == (bit, bit):
            return None
        return "end" if left == (0, 0) else (*left, (bit, bit) if run == (bit,) else (bit,))

    def start(length: int) -> Hashable:
        return length // 2, length - length // 2, ()

    read_lines(
        puzzle, [start(puzzle.height)] * puzzle.width, [start(puzzle.width)] * puzzle.height, "end", step
    )


@family
def queens(puzzle: Puzzle) -> None:
    """A queen in each row, with the share of the squares barred that the parameter gives."""

    def tiles(may_stand: bool) -> Iterator[Tile]:
        # A diagonal goes down through an edge, and then sideways through the next.
        for column, row, falling, rising, to_east, to_west in product((0, 1), repeat=6):
            for queen in range(1 + (may_stand and not (column or row or falling or rising))):
                north, south = (column, to_east, to_west), (column | queen, falling | queen, rising | queen)
                yield north, (row | queen, to_east, rising), south, (row, falling, to_west)

    puzzle.add(tiles(True))
    for x, y in puzzle.cells():
        allowed = tiles(not puzzle.chance())
        row_starts = [tile for tile in allowed if x > 0 or tile[3] in [(0, 0, 0), (0, 0, 1)]]
        puzzle.pin(
            (x, y), (tile for tile in row_starts if x + 1 < puzzle.width or tile[1] in [(1, 0, 0), (1, 1, 0)])
        )
    puzzle.close((0, 0, 0), "north")


@family
def rooks(puzzle: Puzzle) -> None:
    """A rook in each row and at most one in a column. The parameter is the share of the squares that are open."""
    empty = [(column, row, column, row) for column, row in product((0, 1), repeat=2)]
    puzzle.add([*empty, (0, 1, 1, 0)])
    for cell in filter(lambda _: not puzzle.chance(), puzzle.cells()):
        puzzle.pin(cell, empty)
    puzzle.close(0, "north", "west")
    puzzle.close(1, "east")


@family
def crossword(puzzle: Puzzle) -> None:
    """Six letters, where any three in a line are a word. The parameter is the share of the triples that are."""
    words = [word for word in product(range(6), repeat=3) if puzzle.chance()]
    pairs = ((down, across) for down, across in product(words, words) if down[2] == across[2])
    puzzle.add((down[:2], across[1:], down[1:], across[:2]) for down, across in pairs)


@family
def roster(puzzle: Puzzle) -> None:
    """Three nurses in seven work each day, in runs of two to four. The parameter is the share of days off."""
    # A run is counted up while a nurse works, and down while she rests.
    runs = [(1, 2), (2, 3), (3, 4), (2, -1), (3, -1), (4, -1), (-1, -2), (-2, -2), (-2, 1)]
    wanted = 3 * puzzle.height // 7
    for cell in puzzle.cells():
        is_off = puzzle.chance()
        moves = product((run for run in runs if run[1] < 0 or not is_off), range(wanted + 1))
        tiles = ((count, after, count + (after > 0), before) for (before, after), count in moves)
        puzzle.pin(cell, (tile for tile in tiles if tile[2] <= wanted))
    puzzle.close(0, "north")
    puzzle.close(wanted, "south")


@family
def kakuro(puzzle: Puzzle) -> None:
    """Runs of different digits from 1 to 5 with given sums. The parameter is the share of the black cells."""
    digits: dict[Cell, int] = {}

    def run(cell: Cell, dx: int, dy: int) -> list[int]:
        after = cell[0] + dx, cell[1] + dy
        return [digits[after], *run(after, dx, dy)] if after in digits else []

    for cell in puzzle.cells():
        unused = [digit for digit in range(1, 6) if digit not in run(cell, -1, 0) + run(cell, 0, -1)]
        if min(cell) > 0 and unused and not puzzle.chance():
            digits[cell] = puzzle.random.choice(unused)
    sets = [frozenset(chosen) for size in range(6) for chosen in combinations(range(1, 6), size)]
    pairs = product(sets, sets)
    white = puzzle.add((a, b - {digit}, a - {digit}, b) for a, b in pairs for digit in sorted(a & b))
    for cell in puzzle.cells():
        if cell in digits:
            puzzle.pins[cell] = white
            continue
        across, down = (
            [chosen for chosen in sets if (len(chosen), sum(chosen)) == (len(line), sum(line))]
            for line in (run(cell, 1, 0), run(cell, 0, 1))
        )
        puzzle.pin(cell, ((sets[0], east, south, sets[0]) for east, south in product(across, down)))
    puzzle.close(sets[0])


@family
def thermometers(puzzle: Puzzle) -> None:
    """Fill upright tubes from the top to given sums of rows and columns. The parameter is the share of tops."""
    is_top = {(x, y): y == 0 or puzzle.chance() for x, y in puzzle.cells()}
    full: dict[Cell, int] = {}
    for x, y in puzzle.cells():
        full[x, y] = int((is_top[x, y] or full[x, y - 1]) and puzzle.random.random() < 0.6)
    columns, rows = ([sum(line) for line in lines] for lines in lines_of(puzzle, full))
    choices = list(product(range(max(columns) + 1), range(max(rows) + 1), (0, 1), (0, 1)))
    kinds = [
        puzzle.add(
            ((down, above), along - own, (down - own, own), along)
            for down, along, above, own in choices
            if own <= min(down, along, above or top)
        )
        for top in (0, 1)
    ]
    puzzle.pins = {cell: kinds[is_top[cell]] for cell in puzzle.cells()}
    for x in range(puzzle.width):
        last, tiles = (x, puzzle.height - 1), list(puzzle.tiles)
        puzzle.pins[last] = [tile for tile in puzzle.pins[last] if tiles[tile][2] in [(0, 0), (0, 1)]]
    puzzle.borders = {"north": [(total, 0) for total in columns], "west": list(rows)}
    puzzle.close(0, "east")


@family
def checksums(puzzle: Puzzle) -> None:
    """A picture whose rows and columns, as binary numbers, have given remainders modulo the odd parameter."""
    columns, rows = lines_of(puzzle, puzzle.picture(0.5))

    def start(line: Bits) -> int:
        value = int("".join(map(str, line)), 2)
        return -value * pow(2, -len(line), puzzle.parameter) % puzzle.parameter

    def step(remainder: Hashable, bit: int) -> int:
        assert isinstance(remainder, int)
        return (2 * remainder + bit) % puzzle.parameter

    read_lines(puzzle, [start(line) for line in columns], [start(line) for line in rows], 0, step)


@family
def runs(puzzle: Puzzle) -> None:
    """A picture with given numbers of runs in its rows and columns. The parameter is its density."""
    columns, rows = lines_of(puzzle, puzzle.picture(puzzle.parameter / 100))

    def start(line: Bits) -> Hashable:
        count = sum(bit for bit, _ in groupby(line))
        return (count, 0) if count else "done"

    def step(state: Hashable, bit: int) -> Hashable | None:
        if not isinstance(state, tuple):
            return None if bit else state
        left, last = state
        left -= bit > last
        return None if left < 0 else "done" if (left, bit) == (0, 0) else (left, bit)

    # A last line of zeros ends every run.
    puzzle.width, puzzle.height = puzzle.width + 1, puzzle.height + 1
    starts = ([*map(start, lines), "done"] for lines in (columns, rows))
    read_lines(puzzle, next(starts), next(starts), "done", step)
