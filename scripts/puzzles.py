"""Writes puzzles as Wang problems, from families that `wangbench generate` does not have.

    python3 scripts/puzzles.py FOLDER < LIST

Each line of the list is FAMILY WIDTH HEIGHT PARAMETER SEED, where a share or density is in percent. Lines
that start with # are skipped.
"""

import json
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, product
from pathlib import Path
from random import Random

Tile = tuple[Hashable, Hashable, Hashable, Hashable]
Cell = tuple[int, int]
Bits = tuple[int, ...]


@dataclass
class Puzzle:
    """A problem under way. A tile is its north, east, south and west colours."""

    width: int
    height: int
    parameter: int
    random: Random
    tiles: dict[Tile, int] = field(default_factory=dict)
    pins: dict[Cell, list[int]] = field(default_factory=dict)
    borders: dict[str, list[Hashable]] = field(default_factory=dict)

    def cells(self) -> list[Cell]:
        return [(x, y) for y in range(self.height) for x in range(self.width)]

    def chance(self) -> bool:
        """True in as many cases of a hundred as the parameter says."""
        return self.random.random() * 100 < self.parameter

    def picture(self, density: float) -> dict[Cell, int]:
        return {cell: int(self.random.random() < density) for cell in self.cells()}

    def add(self, tiles: Iterable[Tile]) -> list[int]:
        return sorted({self.tiles.setdefault(tile, len(self.tiles)) for tile in tiles})

    def pin(self, cell: Cell, tiles: Iterable[Tile]) -> None:
        self.pins[cell] = self.add(tiles)

    def close(self, color: Hashable, *sides: str) -> None:
        for side in sides or ("north", "east", "south", "west"):
            self.borders[side] = [color] * (self.width if side in ("north", "south") else self.height)

    def to_json(self) -> str:
        numbers: dict[Hashable, int] = {}

        def numbered(colors: Iterable[Hashable]) -> list[int]:
            return [numbers.setdefault(color, len(numbers)) for color in colors]

        problem = {
            "tiles": [numbered(tile) for tile in self.tiles],
            "width": self.width,
            "height": self.height,
        }
        pins = [{"x": x, "y": y, "tiles": tiles} for (x, y), tiles in self.pins.items()]
        borders = {side: numbered(colors) for side, colors in self.borders.items()}
        return json.dumps({**problem, **borders, "pins": pins})


FAMILIES: dict[str, Callable[[Puzzle], None]] = {}


def family(build: Callable[[Puzzle], None]) -> Callable[[Puzzle], None]:
    FAMILIES[build.__name__] = build
    return build


def quads(colors: int) -> list[tuple[int, int, int, int]]:
    return [(a, b, c, d) for a, b, c, d in product(range(colors), repeat=4)]


def corner_tile(
    north_west: Hashable, north_east: Hashable, south_west: Hashable, south_east: Hashable
) -> Tile:
    return (
        (north_west, north_east),
        (north_east, south_east),
        (south_west, south_east),
        (north_west, south_west),
    )


def windows(keeps: Callable[[Bits], bool]) -> Iterator[Tile]:
    """The 3×3 windows of bits that pass, as tiles that overlap."""
    for bits in filter(keeps, product((0, 1), repeat=9)):
        yield bits[:6], bits[1::3] + bits[2::3], bits[3:], bits[0::3] + bits[1::3]


def window_at(picture: dict[Cell, int], cell: Cell) -> Bits:
    return tuple(picture.get((cell[0] + dx, cell[1] + dy), 0) for dy in (-1, 0, 1) for dx in (-1, 0, 1))


def pin_windows(
    puzzle: Puzzle, picture: dict[Cell, int], cells: list[Cell], clue: Callable[[Bits], int]
) -> None:
    """Pins cells to the windows that give the same clue as the picture does there."""
    puzzle.add(windows(lambda _: True))
    by_clue: dict[int, list[int]] = {}
    for number, bits in enumerate(product((0, 1), repeat=9)):
        by_clue.setdefault(clue(bits), []).append(number)
    puzzle.pins = {cell: by_clue[clue(window_at(picture, cell))] for cell in cells}


def lives(bits: Bits) -> int:
    return int(sum(bits) == 3 or (sum(bits) == 4 and bits[4] == 1))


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


def read_rows(
    puzzle: Puzzle, values: int, rule: Callable[[Cell, int, int], int | None], start: int = 0
) -> None:
    """A value runs down each column, and each row folds them into a state by `rule`."""
    for x, y in puzzle.cells():
        moves = (
            (value, state, rule((x, y), value, state))
            for value in range(values)
            for state in range(values + 1)
        )
        puzzle.pin(
            (x, y), ((value, after, value, state) for value, state, after in moves if after is not None)
        )
    puzzle.close(start, "west")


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
def life(puzzle: Puzzle) -> None:
    """A predecessor of a pattern of Conway's Life. The parameter is the density of one."""
    pin_windows(puzzle, puzzle.picture(puzzle.parameter / 100), puzzle.cells(), lives)


@family
def minesweeper(puzzle: Puzzle) -> None:
    """Mines that fit the numbers. The parameter is the share of the safe cells that show theirs."""
    mines = puzzle.picture(0.3)
    shown = [cell for cell in puzzle.cells() if not mines[cell] and puzzle.chance()]
    pin_windows(puzzle, mines, shown, lambda bits: -1 if bits[4] else sum(bits))


@family
def pipes(puzzle: Puzzle) -> None:
    """Turn each piece so that no pipe is open. The parameter is the share of the edges with a pipe."""
    east = {(x, y): x + 1 < puzzle.width and puzzle.chance() for x, y in puzzle.cells()}
    south = {(x, y): y + 1 < puzzle.height and puzzle.chance() for x, y in puzzle.cells()}
    for x, y in puzzle.cells():
        ends = [south.get((x, y - 1), False), east[x, y], south[x, y], east.get((x - 1, y), False)] * 2
        puzzle.pin(
            (x, y), ((ends[turn], ends[turn + 1], ends[turn + 2], ends[turn + 3]) for turn in range(4))
        )
    puzzle.close(False)


@family
def colouring(puzzle: Puzzle) -> None:
    """A grid in three colours, where one is forbidden at the share of the points that the parameter gives."""
    proper = [(a, b, c, d) for a, b, c, d in quads(3) if a != b != d != c != a]
    puzzle.add(corner_tile(*corners) for corners in proper)
    for cell in filter(lambda _: puzzle.chance(), puzzle.cells()):
        forbidden = puzzle.random.randrange(3)
        puzzle.pin(cell, (corner_tile(*corners) for corners in proper if corners[0] != forbidden))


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
def clauses(puzzle: Puzzle) -> None:
    """Random SAT: a variable in each column, and a clause in each row. The parameter is its length."""
    literals = {
        (x, y): puzzle.random.randrange(2)
        for y in range(puzzle.height)
        for x in puzzle.random.sample(range(puzzle.width), puzzle.parameter)
    }
    read_rows(
        puzzle, 2, lambda cell, value, state: state | (literals.get(cell) == value) if state < 2 else None
    )
    puzzle.close(1, "east")


@family
def terrain(puzzle: Puzzle) -> None:
    """Six heights that differ by at most one within a cell, with as many points given as the parameter."""
    gentle = [corners for corners in quads(6) if max(corners) - min(corners) <= 1]
    puzzle.add(corner_tile(*corners) for corners in gentle)
    for cell in puzzle.random.sample(puzzle.cells(), puzzle.parameter):
        height = puzzle.random.randrange(6)
        puzzle.pin(cell, (corner_tile(*corners) for corners in gentle if corners[0] == height))


@family
def loops(puzzle: Puzzle) -> None:
    """Loops through every cell, which must turn or go straight in the share that the parameter gives."""
    pieces = [ends for ends in quads(2) if sum(ends) == 2]
    puzzle.add(pieces)
    for x, y in puzzle.cells():
        if 0 < x < puzzle.width - 1 and 0 < y < puzzle.height - 1 and puzzle.chance():
            is_straight = puzzle.random.random() < 0.3
            puzzle.pin((x, y), (ends for ends in pieces if (ends[0] == ends[2]) == is_straight))
    puzzle.close(0)


def pin_crosses(puzzle: Puzzle, keeps: Callable[[Cell, int, int], bool]) -> None:
    """A bit in each cell, where `keeps` is asked about it and the sum of its four neighbours in the box."""
    for x, y in puzzle.cells():
        inside = [y > 0, x + 1 < puzzle.width, y + 1 < puzzle.height, x > 0]
        choices = product((0, 1), *(range(1 + is_inside) for is_inside in inside))
        tiles = [
            ((north, own), (own, east), (own, south), (west, own))
            for own, north, east, south, west in choices
            if keeps((x, y), own, north + east + south + west)
        ]
        puzzle.pin((x, y), tiles)


def around(picture: dict[Cell, int], cell: Cell) -> int:
    return sum(window_at(picture, cell)[1::2])


@family
def lights(puzzle: Puzzle) -> None:
    """Lights Out, from pressing the share of the buttons that the parameter gives."""
    pressed = puzzle.picture(puzzle.parameter / 100)
    pin_crosses(puzzle, lambda cell, own, near: (own + near + pressed[cell] + around(pressed, cell)) % 2 == 0)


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
def polyominoes(puzzle: Puzzle) -> None:
    """A rectangle from random shapes of three to six cells, as many as the parameter, in all turns."""
    for piece in range(puzzle.parameter):
        shape, size = [(0, 0)], puzzle.random.randint(3, 6)
        while len(shape) < size:
            (x, y), (dx, dy) = (
                puzzle.random.choice(shape),
                puzzle.random.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]),
            )
            shape += [(x + dx, y + dy)] * ((x + dx, y + dy) not in shape)
        for turn in range(4):
            shape = [(y, -x) for x, y in shape]
            joints = {(a, b): (piece, turn, a, b) for a, b in product(shape, shape)}
            for x, y in shape:
                ends = [
                    ((x, y - 1), (x, y)),
                    ((x, y), (x + 1, y)),
                    ((x, y), (x, y + 1)),
                    ((x - 1, y), (x, y)),
                ]
                north, east, south, west = (joints.get(end, 0) for end in ends)
                puzzle.add([(north, east, south, west)])
    puzzle.close(0)


@family
def still_life(puzzle: Puzzle) -> None:
    """A pattern that Life leaves as it is, with the share of the cells given that the parameter says."""
    puzzle.add(windows(lambda bits: lives(bits) == bits[4]))
    given = [
        puzzle.add(windows(lambda bits: lives(bits) == bits[4] == 0)),
        puzzle.add(windows(lambda bits: lives(bits) == bits[4] == 1)),
    ]
    puzzle.pins = {cell: puzzle.random.choice(given) for cell in puzzle.cells() if puzzle.chance()}


@family
def mosaic(puzzle: Puzzle) -> None:
    """A picture from the sums of its 2×2 squares, of which the parameter gives the share that is known."""
    picture = puzzle.picture(0.5)
    puzzle.add(corner_tile(*corners) for corners in quads(2))
    for x, y in filter(lambda _: puzzle.chance(), puzzle.cells()):
        total = sum(picture.get((x + dx, y + dy), 0) for dx, dy in product((0, 1), repeat=2))
        puzzle.pin((x, y), (corner_tile(*corners) for corners in quads(2) if sum(corners) == total))


@family
def neighbours(puzzle: Puzzle) -> None:
    """A picture from the sum of each cell's four neighbours. The parameter is the share that is known."""
    picture = puzzle.picture(0.4)
    known = {cell: around(picture, cell) for cell in puzzle.cells() if puzzle.chance()}
    pin_crosses(puzzle, lambda cell, _, near: known.get(cell, near) == near)


@family
def domination(puzzle: Puzzle) -> None:
    """Guards that are no neighbours and watch every cell. The parameter is the share of barred cells."""
    barred = puzzle.picture(puzzle.parameter / 100)
    pin_crosses(puzzle, lambda cell, own, near: near == 0 and not barred[cell] if own else near > 0)


@family
def monomers(puzzle: Puzzle) -> None:
    """Dominoes and single cells that do not touch. The parameter is the share of a lattice that is single."""
    halves: list[Tile] = [
        (north, east, south, west)
        for north, east, south, west in product(("wall", "before", "after", "joint"), repeat=4)
        if [north, east, south, west].count("joint") == 1
        and "after" not in (north, west)
        and "before" not in (east, south)
    ]
    single = ("after", "before", "before", "after")
    puzzle.add([*halves, single])
    for x, y in puzzle.cells():
        outward = [y == 0, x + 1 == puzzle.width, y + 1 == puzzle.height, x == 0]
        if any(outward):
            inside = (tile for tile in halves if ("joint", True) not in zip(tile, outward, strict=True))
            puzzle.pin((x, y), inside)
        elif x % 2 == y % 2 == 0 and puzzle.chance():
            puzzle.pin((x, y), [single])


@family
def exact_cover(puzzle: Puzzle) -> None:
    """Choose columns so that each row has just one, of as many as the parameter that could serve it."""
    serves = {
        (x, y)
        for y in range(puzzle.height)
        for x in puzzle.random.sample(range(puzzle.width), puzzle.parameter)
    }

    def rule(cell: Cell, chosen: int, served: int) -> int | None:
        total = served + (chosen and cell in serves)
        return total if total < 2 else None

    read_rows(puzzle, 2, rule)
    puzzle.close(1, "east")


@family
def graph(puzzle: Puzzle) -> None:
    """Colour a random graph: a vertex in each column, an edge in each row. The parameter counts colours."""
    ends = {(x, y) for y in range(puzzle.height) for x in puzzle.random.sample(range(puzzle.width), 2)}
    blank = puzzle.parameter

    def rule(cell: Cell, color: int, carried: int) -> int | None:
        if cell not in ends:
            return carried
        return color if carried == blank else None if carried == color else blank

    read_rows(puzzle, puzzle.parameter, rule, blank)


@family
def subset_sum(puzzle: Puzzle) -> None:
    """Add some of the rows' numbers up to a sum that half of them have. The parameter is not used."""
    numbers = [
        puzzle.random.getrandbits(puzzle.width - puzzle.height.bit_length()) for _ in range(puzzle.height)
    ]
    total = sum(puzzle.random.sample(numbers, puzzle.height // 2))
    for x, y in puzzle.cells():
        digits = (
            (before, carry, used, before + carry + (used & numbers[y] >> x))
            for before, carry, used in product((0, 1), (0, 1) if x else (0,), (0, 1))
        )
        puzzle.pin(
            (x, y),
            ((before, (used, add // 2), add % 2, (used, carry)) for before, carry, used, add in digits),
        )
    puzzle.close(0, "north")
    puzzle.borders["south"] = [total >> x & 1 for x in range(puzzle.width)]


@family
def rectangles(puzzle: Puzzle) -> None:
    """Shikaku: rectangles of up to 4×4 with one number each, their area. The parameter is not used."""
    free, clues = set(puzzle.cells()), {}
    sizes = [(width, height) for width, height in product(range(1, 5), repeat=2)]
    for x, y in (cell for cell in puzzle.cells() if cell in free):
        boxes = ([(x + dx, y + dy) for dx in range(width) for dy in range(height)] for width, height in sizes)
        box = puzzle.random.choice([box for box in boxes if free.issuperset(box)])
        free.difference_update(box)
        clues[puzzle.random.choice(box)] = len(box)
    by_clue: dict[int, list[Tile]] = {}
    for width, height in sizes:
        box = [(x, y) for x in range(width) for y in range(height)]
        for mark, (x, y) in product(box, box):
            joints = [(x, y - 1, y > 0), (x, y, x + 1 < width), (x, y, y + 1 < height), (x - 1, y, x > 0)]
            north, east, south, west = (
                (width, height, mark, a, b) if inside else 0 for a, b, inside in joints
            )
            by_clue.setdefault(len(box) * (mark == (x, y)), []).append((north, east, south, west))
    numbers = {clue: puzzle.add(tiles) for clue, tiles in by_clue.items()}
    puzzle.pins = {cell: numbers[clues.get(cell, 0)] for cell in puzzle.cells()}
    puzzle.close(0)


def main(folder: Path) -> None:
    for line in sys.stdin:
        if line.strip() and not line.startswith("#"):
            name, *numbers = line.split()
            width, height, parameter, seed = map(int, numbers)
            puzzle = Puzzle(width, height, parameter, Random(seed))
            FAMILIES[name](puzzle)
            (folder / f"{'_'.join(line.split())}.json").write_text(puzzle.to_json(), encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
