"""Puzzles of pieces, pipes and beams."""

from collections.abc import Hashable, Sequence
from itertools import product

from puzzle import Cell, Puzzle, Tile, corner_tile, family, quads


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
def loops(puzzle: Puzzle) -> None:
    """Loops through every cell, which must turn or go straight in the share that the parameter gives."""
    pieces = [ends for ends in quads(2) if sum(ends) == 2]
    puzzle.add(pieces)
    for x, y in puzzle.cells():
        if 0 < x < puzzle.width - 1 and 0 < y < puzzle.height - 1 and puzzle.chance():
            is_straight = puzzle.random.random() < 0.3
            puzzle.pin((x, y), (ends for ends in pieces if (ends[0] == ends[2]) == is_straight))
    puzzle.close(0)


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


@family
def jigsaw(puzzle: Puzzle) -> None:
    """Each cell takes a turn of one of five pieces, of which one is right. The parameter counts the colours."""
    east, south = ({cell: puzzle.random.randrange(puzzle.parameter) for cell in puzzle.cells()} for _ in "es")
    for x, y in puzzle.cells():
        right = [south.get((x, y - 1), 0), east[x, y], south[x, y], east.get((x - 1, y), 0)]
        wrong = [[puzzle.random.randrange(puzzle.parameter) for _ in range(4)] for _ in range(4)]
        turned = (piece[turn:] + piece[:turn] for piece in [right, *wrong] for turn in range(4))
        puzzle.pin((x, y), ((a, b, c, d) for a, b, c, d in turned))


@family
def flow(puzzle: Puzzle) -> None:
    """A flow of at most one along each edge. The parameter is the share of the cells with a source or sink."""
    ends = puzzle.random.sample(puzzle.cells(), puzzle.width * puzzle.height * puzzle.parameter // 200 * 2)
    supply = {cell: 1 if number % 2 else -1 for number, cell in enumerate(ends)}
    for cell in puzzle.cells():
        flows = product((0, 1, -1), repeat=4)
        puzzle.pin(cell, ((n, e, s, w) for n, e, s, w in flows if e + s - n - w == supply.get(cell, 0)))
    puzzle.close(0)


@family
def bridges(puzzle: Puzzle) -> None:
    """Hashi: up to two bridges join islands, and none cross. The parameter is the share of the islands."""
    islands = {cell for cell in puzzle.cells() if puzzle.chance()}
    degrees, spanned = dict.fromkeys(islands, 0), set[Cell]()
    for (x, y), (dx, dy) in product(sorted(islands), [(1, 0), (0, 1)]):
        line = [(x + step * dx, y + step * dy) for step in range(1, 9)]
        gap = next((step for step, cell in enumerate(line) if cell in islands or cell in spanned), 0)
        if line[gap] in islands and (count := puzzle.random.randrange(3)):
            spanned.update(line[:gap])
            degrees[x, y] += count
            degrees[line[gap]] += count
    water = [(n, e, s, w) for n, e, s, w in quads(3) if n == s and e == w and not (n and e)]
    for cell in puzzle.cells():
        puzzle.pin(
            cell, (ends for ends in quads(3) if sum(ends) == degrees[cell]) if cell in islands else water
        )
    puzzle.close(0)


@family
def akari(puzzle: Puzzle) -> None:
    """Lamps light every cell and not each other. The parameter is the share of walls; half count their lamps."""
    walls = {cell for cell in puzzle.cells() if puzzle.chance()}
    sides, lamps, lit = [(0, -1), (1, 0), (0, 1), (-1, 0)], set[Cell](), set(walls)
    cells = set(puzzle.cells())
    for x, y in puzzle.random.sample(puzzle.cells(), len(cells)):
        if (x, y) not in lit:
            lamps.add((x, y))
            for dx, dy in sides:
                cell = x, y
                while cell in cells and cell not in walls:
                    lit.add(cell)
                    cell = cell[0] + dx, cell[1] + dy
    # Between open cells, a colour says on which side the lamp is. At a wall, it says whether a lamp touches.
    for x, y in puzzle.cells():
        near = [(x + dx, y + dy) for dx, dy in sides]
        is_open = [cell in cells and cell not in walls for cell in near]
        if (x, y) in walls:
            count = len(lamps.intersection(near)) if puzzle.random.randrange(2) else None
            touching = (ends for ends in quads(2) if all(a <= b for a, b in zip(ends, is_open, strict=True)))
            puzzle.pin((x, y), (ends for ends in touching if count in (None, sum(ends))))
            continue
        tiles: list[Tile] = []
        for down, along in product(("dark", "before", "after", "here"), repeat=2):
            beams = zip((down, along) * 2, ("after", "before", "before", "after"), is_open, strict=True)
            ends: list[Hashable] = [
                (own if beam == "here" else beam) if goes_on else {"here": 1, "dark": 0, own: 0}.get(beam)
                for beam, own, goes_on in beams
            ]
            if (
                (down == "here") == (along == "here")
                and (down, along) != ("dark", "dark")
                and None not in ends
            ):
                tiles.append((ends[0], ends[1], ends[2], ends[3]))
        puzzle.pin((x, y), tiles)


@family
def tatami(puzzle: Puzzle) -> None:
    """Mats of one or two cells, no four meeting at a point. The parameter gives single mats per mille."""
    # A tile is a point of the grid, with the side on which each cell round it has its other half.
    lies = ["single", "north", "east", "south", "west"]

    def fits(north_west: str, north_east: str, south_west: str, south_east: str) -> bool:
        rows, columns = (
            [(north_west, north_east), (south_west, south_east)],
            [
                (north_west, south_west),
                (north_east, south_east),
            ],
        )
        halves = [(a == "east", b == "west") for a, b in rows] + [
            (a == "south", b == "north") for a, b in columns
        ]
        return all(a == b for a, b in halves) and any(a for a, _ in halves)

    points = [corners for corners in product(lies, repeat=4) if fits(*corners)]
    puzzle.add(corner_tile(*corners) for corners in points)
    for cell in puzzle.cells():
        if puzzle.random.random() * 1000 < puzzle.parameter:
            puzzle.pin(cell, (corner_tile(*corners) for corners in points if corners[0] == "single"))


@family
def orientation(puzzle: Puzzle) -> None:
    """An arrow on each edge. The parameter is the share of the cells that show how many point out of them."""
    east, south = puzzle.picture(0.5), puzzle.picture(0.5)

    def leaving(ends: Sequence[int]) -> int:
        return 1 - ends[0] + ends[1] + ends[2] + 1 - ends[3]

    puzzle.add(quads(2))
    for x, y in filter(lambda _: puzzle.chance(), puzzle.cells()):
        shown = leaving([south.get((x, y - 1), 0), east[x, y], south[x, y], east.get((x - 1, y), 0)])
        puzzle.pin((x, y), (ends for ends in quads(2) if leaving(ends) == shown))


@family
def tracks(puzzle: Puzzle) -> None:
    """Lines in three colours that may cross and bend. The parameter is the share of the cells with a given piece."""
    pieces = [ends for ends in quads(4) if all(ends.count(color) in (0, 2) for color in (1, 2, 3))]
    puzzle.add(pieces)
    for x, y in puzzle.cells():
        if x % 2 == y % 2 == 1 and max(x - puzzle.width, y - puzzle.height) < -2 and puzzle.chance():
            puzzle.pin((x, y), [puzzle.random.choice(pieces)])
    puzzle.close(0)
