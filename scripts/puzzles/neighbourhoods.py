"""Puzzles whose rules are about a cell and those round it."""

from collections.abc import Callable, Iterator
from itertools import product

from puzzle import Bits, Cell, Puzzle, Tile, corner_tile, family, quads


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


def pin_squares(puzzle: Puzzle, clue: Callable[[Bits], int]) -> None:
    """Pins the parameter's share of the cells to the 2×2 squares of bits that give a random picture's clue."""
    picture = puzzle.picture(0.5)
    puzzle.add(corner_tile(*corners) for corners in quads(2))
    for x, y in filter(lambda _: puzzle.chance(), puzzle.cells()):
        shown = clue(tuple(picture.get((x + dx, y + dy), 0) for dy, dx in product((0, 1), repeat=2)))
        puzzle.pin((x, y), (corner_tile(*corners) for corners in quads(2) if clue(corners) == shown))


def lives(bits: Bits) -> int:
    return int(sum(bits) == 3 or (sum(bits) == 4 and bits[4] == 1))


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
def still_life(puzzle: Puzzle) -> None:
    """A pattern that Life leaves as it is, with the share of the cells given that the parameter says."""
    puzzle.add(windows(lambda bits: lives(bits) == bits[4]))
    given = [
        puzzle.add(windows(lambda bits: lives(bits) == bits[4] == 0)),
        puzzle.add(windows(lambda bits: lives(bits) == bits[4] == 1)),
    ]
    puzzle.pins = {cell: puzzle.random.choice(given) for cell in puzzle.cells() if puzzle.chance()}


@family
def colouring(puzzle: Puzzle) -> None:
    """A grid in three colours, where one is forbidden at the share of the points that the parameter gives."""
    proper = [(a, b, c, d) for a, b, c, d in quads(3) if a != b != d != c != a]
    puzzle.add(corner_tile(*corners) for corners in proper)
    for cell in filter(lambda _: puzzle.chance(), puzzle.cells()):
        forbidden = puzzle.random.randrange(3)
        puzzle.pin(cell, (corner_tile(*corners) for corners in proper if corners[0] != forbidden))


@family
def terrain(puzzle: Puzzle) -> None:
    """Six heights that differ by at most one within a cell, with as many points given as the parameter."""
    gentle = [corners for corners in quads(6) if max(corners) - min(corners) <= 1]
    puzzle.add(corner_tile(*corners) for corners in gentle)
    for cell in puzzle.random.sample(puzzle.cells(), puzzle.parameter):
        height = puzzle.random.randrange(6)
        puzzle.pin(cell, (corner_tile(*corners) for corners in gentle if corners[0] == height))


@family
def mosaic(puzzle: Puzzle) -> None:
    """A picture from the sums of its 2×2 squares, of which the parameter gives the share that is known."""
    pin_squares(puzzle, sum)


@family
def lights(puzzle: Puzzle) -> None:
    """Lights Out, from pressing the share of the buttons that the parameter gives."""
    pressed = puzzle.picture(puzzle.parameter / 100)
    pin_crosses(puzzle, lambda cell, own, near: (own + near + pressed[cell] + around(pressed, cell)) % 2 == 0)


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
def slitherlink(puzzle: Puzzle) -> None:
    """Fences round a picture. The parameter is the share of the cells that show how many they have."""
    picture = puzzle.picture(0.5)

    def fences(cell: Cell, own: int, near: int) -> int:
        return 4 - near if own else near

    shown = filter(lambda _: puzzle.chance(), puzzle.cells())
    known = {cell: fences(cell, picture[cell], around(picture, cell)) for cell in shown}
    pin_crosses(puzzle, lambda cell, own, near: cell not in known or known[cell] == fences(cell, own, near))


@family
def kings(puzzle: Puzzle) -> None:
    """Five colours, of which a king's move never meets the same. The parameter is the share that is given."""
    proper = [corners for corners in quads(5) if len(set(corners)) == 4]
    puzzle.add(corner_tile(*corners) for corners in proper)
    for x, y in puzzle.cells():
        if x % 3 == y % 3 == 0 and puzzle.chance():
            given = puzzle.random.randrange(5)
            puzzle.pin((x, y), (corner_tile(*corners) for corners in proper if corners[0] == given))


@family
def slant(puzzle: Puzzle) -> None:
    """A diagonal in each square. The parameter is the share of the points that show how many meet there."""
    pin_squares(puzzle, lambda corners: corners[0] + 1 - corners[1] + 1 - corners[2] + corners[3])


@family
def majority(puzzle: Puzzle) -> None:
    """A picture from the majority of each cell and its four neighbours. The parameter is the share that is known."""
    picture = puzzle.picture(0.5)
    known = {cell: picture[cell] + around(picture, cell) > 2 for cell in puzzle.cells() if puzzle.chance()}
    pin_crosses(puzzle, lambda cell, own, near: known.get(cell) in (None, own + near > 2))


@family
def futoshiki(puzzle: Puzzle) -> None:
    """Numbers below four, unlike their neighbours. The parameter is the share of the pairs whose order is given."""
    numbers: dict[Cell, int] = {}
    for x, y in product(range(puzzle.width + 1), range(puzzle.height + 1)):
        taken = numbers.get((x - 1, y)), numbers.get((x, y - 1))
        numbers[x, y] = puzzle.random.choice([number for number in range(4) if number not in taken])
    proper = [(a, b, c, d) for a, b, c, d in quads(4) if a != b != d != c != a]
    for x, y in puzzle.cells():
        pairs = [(1, numbers[x + 1, y]), (2, numbers[x, y + 1])]
        given = [(corner, numbers[x, y] < other) for corner, other in pairs if puzzle.chance()]
        fitting = (tile for tile in proper if all((tile[0] < tile[corner]) == less for corner, less in given))
        puzzle.pin((x, y), (corner_tile(*corners) for corners in fitting))
