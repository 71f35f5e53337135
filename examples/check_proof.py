#!/usr/bin/env python3
"""A second checker for proofs that a region has no tiling. It follows docs/proofs.md, and is written to be read.

    wangbench reduce FILE > plain.json
    python3 check_proof.py plain.json PROOF

It prints `valid` and exits with 0, or names the first step that fails and exits with 1. A file that it cannot
read gets status 2. It keeps every cell in memory, so it suits regions of some thousands of cells.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any

NORTH, EAST, SOUTH, WEST = SIDES = range(4)
SIDE_NAMES = ["north", "east", "south", "west"]
SIDE_OF_LETTER = {name[0]: side for side, name in enumerate(SIDE_NAMES)}
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]
KEYS = {"tiles", "width", "height", "wrap", "holes", "edges", "pins", "weights", "comment", *SIDE_NAMES}

Position = tuple[int, int]
Tile = tuple[int, ...]  # Its colours, from the north and clockwise.
Edge = tuple[Position, int]
Clause = dict[Edge, set[int]]  # One of these edges has one of its colours.
Pattern = dict[Position, Tile]
Word = tuple[int | None, ...]


class Invalid(Exception):
    """A step does not hold. Any other exception means that a file is not what it should be."""


def require(condition: object, message: str, error: type[Exception] = Invalid) -> None:
    if not condition:
        raise error(message)


def opposite(side: int) -> int:
    return (side + 2) % 4


@dataclass
class Board:
    """A box of positions, which count from its own corner. Those that are no keys of `allowed` are holes."""

    size: Position
    wraps: tuple[bool, bool]
    tiles: set[Tile]
    allowed: dict[Position, set[Tile]]
    colors: int
    corner: Position  # Where the box starts in the region.
    region_size: Position

    def __post_init__(self) -> None:
        loops = [side for side in SIDES if self.across((0, 0), side) == (0, 0)]
        self.tiles = {tile for tile in self.tiles if all(tile[side] == tile[opposite(side)] for side in loops)}
        self.allowed = {cell: tiles & self.tiles for cell, tiles in self.allowed.items()}

    def across(self, position: Position, side: int) -> Position:
        """The next position, which lies outside the box where that ends without wrapping."""
        x, y = position[0] + STEPS[side][0], position[1] + STEPS[side][1]
        return x % self.size[0] if self.wraps[0] else x, y % self.size[1] if self.wraps[1] else y

    def edge(self, position: Position, side: int) -> Edge:
        """An edge is named as the north or west side of a position."""
        return (position, side) if side in (NORTH, WEST) else (self.across(position, side), opposite(side))

    def is_shared(self, position: Position, side: int) -> bool:
        return position in self.allowed and self.across(position, side) in self.allowed

    def in_region(self, position: Position) -> Position:
        x, y = ((position[axis] + self.corner[axis]) % self.region_size[axis] for axis in (0, 1))
        return x, y

    def find(self, x: int, y: int) -> Position:
        """The reverse of `in_region`."""
        found = (x - self.corner[0]) % self.region_size[0], (y - self.corner[1]) % self.region_size[1]
        is_inside = found[0] < self.size[0] and found[1] < self.size[1] and self.in_region(found) == (x, y)
        require(is_inside, f"({x}, {y}) is outside the region or the window")
        return found


class Steps:
    """The steps of a proof, in order."""

    def __init__(self, text: str) -> None:
        lines = [(number, line.split()) for number, line in enumerate(text.split("\n"), 1)]
        self.waiting = [(number, words) for number, words in reversed(lines) if words and words[0][0] != "#"]
        self.line = 0

    def is_next(self, keyword: str) -> bool:
        return bool(self.waiting) and self.waiting[-1][1][0] == keyword

    def take(self, keyword: str) -> list[str]:
        require(self.is_next(keyword), f"expected `{keyword}` after line {self.line}", ValueError)
        self.line, words = self.waiting.pop()
        return words[1:]

    def end(self) -> None:
        require(self.take("end") == [] and not self.waiting, "expected nothing after `end`", ValueError)


def natural(word: str) -> int:
    require(word.isascii() and word.isdigit(), f"expected a number, not {word!r}", ValueError)
    return int(word)


def read_board(problem: dict[str, Any], steps: Steps) -> Board:
    """The cells of the proof's window, each with the tiles that its pins and colours allow."""
    is_plain = problem.keys() <= KEYS and isinstance(problem["tiles"], list)
    require(is_plain, "the problem is not in the form that `wangbench reduce` writes", ValueError)
    numbers: dict[str, int] = {}
    tiles = [tuple(numbers.setdefault(spelled(color), len(numbers)) for color in tile) for tile in problem["tiles"]]
    width, height = size = problem["width"], problem["height"]
    wraps = ["x" in problem.get("wrap", ""), "y" in problem.get("wrap", "")]

    left, top, columns, rows = map(natural, steps.take("window")) if steps.is_next("window") else (0, 0, *size)
    for start, length, whole, is_wrapped in zip((left, top), (columns, rows), size, wraps):
        fits = start < whole and 0 < length <= (whole if is_wrapped else whole - start)
        require(fits, "the window is empty, or does not lie in the region")
    window = {((left + x) % width, (top + y) % height): (x, y) for x in range(columns) for y in range(rows)}
    holes = {(x + step, y) for x, y, *run in problem.get("holes", []) for step in range(run[0] if run else 1)}
    allowed = {position: set(range(len(tiles))) for position in window if position not in holes}

    for pin in problem.get("pins", []):
        allowed.get((pin["x"], pin["y"]), set()).intersection_update(pin["tiles"])
    prescribed = [((e["x"], e["y"]), SIDE_NAMES.index(e["side"]), e["color"]) for e in problem.get("edges", [])]
    for (x, y), side in product(allowed, SIDES):
        if [y == 0, x == width - 1, y == height - 1, x == 0][side]:
            given = problem.get(SIDE_NAMES[side])
            prescribed.append(((x, y), side, given[y if side % 2 else x] if isinstance(given, list) else given))
    for position, side, color in prescribed:
        if position in allowed and color is not None:
            allowed[position] = {t for t in allowed[position] if tiles[t][side] == numbers.get(spelled(color))}

    cells = {window[position]: {tiles[number] for number in kept} for position, kept in allowed.items()}
    window_wraps = (wraps[0] and columns == width, wraps[1] and rows == height)
    return Board((columns, rows), window_wraps, set(tiles), cells, max(1, len(numbers)), (left, top), size)


def spelled(color: object) -> str:
    require(type(color) in (int, str), f"the colour {color!r} is no string or integer", ValueError)
    return str(color)


def keep_piece(board: Board, start: Position) -> None:
    piece, reached = {}, [start]
    while reached:
        position = reached.pop()
        if position in board.allowed and position not in piece:
            piece[position] = board.allowed[position]
            reached += [board.across(position, side) for side in SIDES]
    board.allowed = piece


def check_clauses(board: Board, steps: Steps) -> None:
    everything = set(range(board.colors))
    clauses: list[Clause | None] = []  # A deleted clause is None.
    clauses_on: dict[Edge, list[int]] = defaultdict(list)
    cell_edges = {cell: [board.edge(cell, side) for side in SIDES] for cell in board.allowed}

    def propagate(colors: dict[Edge, set[int]], demands: list[tuple[Edge, set[int]]]) -> bool:
        """Narrows `colors` by the demands and by all that follows. It returns whether that ends in a conflict."""
        while demands:
            edge, kept = demands.pop()
            if colors.get(edge, everything) <= kept:
                continue
            colors[edge] = colors.get(edge, everything) & kept
            if not colors[edge]:
                return True
            for cell in {edge[0], board.across(*edge)} & board.allowed.keys():
                demands += cell_demands(colors, cell)
            for index in clauses_on[edge]:
                demands += clause_demands(colors, clauses[index] or {})
        return False

    def cell_demands(colors: dict[Edge, set[int]], cell: Position) -> list[tuple[Edge, set[int]]]:
        left = [colors.get(edge, everything) for edge in cell_edges[cell]]
        fitting = [tile for tile in board.allowed[cell] if all(map(set.__contains__, left, tile))]
        return [(edge, {tile[side] for tile in fitting}) for side, edge in enumerate(cell_edges[cell])]

    def clause_demands(colors: dict[Edge, set[int]], clause: Clause) -> list[tuple[Edge, set[int]]]:
        """The one literal that is not false. If all are false, demanding any of them gives the conflict."""
        possible = [(edge, listed) for edge, listed in clause.items() if listed & colors.get(edge, everything)]
        return [] if len(possible) > 1 else possible or list(clause.items())[:1]

    root: dict[Edge, set[int]] = {}
    is_refuted = propagate(root, [demand for cell in board.allowed for demand in cell_demands(root, cell)])
    while steps.is_next("clause") or steps.is_next("delete"):
        if steps.is_next("delete"):
            (number,) = map(natural, steps.take("delete"))
            require(1 <= number <= len(clauses), f"there is no clause {number} to delete")
            clauses[number - 1] = None
            continue
        clause = read_clause(board, steps.take("clause"))
        negation = [(edge, everything - listed) for edge, listed in clause.items()]
        require(is_refuted or propagate(dict(root), negation), f"clause {len(clauses) + 1} does not follow")
        for edge in clause:
            clauses_on[edge].append(len(clauses))
        clauses.append(clause)
        is_refuted = is_refuted or propagate(root, clause_demands(root, clause))
    steps.end()
    require(is_refuted, "the proof ends without a contradiction")


def read_clause(board: Board, literals: list[str]) -> Clause:
    clause: Clause = defaultdict(set)
    for literal in literals:
        parts = re.fullmatch(r"(\d+),(\d+),([nesw])(!?)=(\d+(?:,\d+)*)?", literal, re.ASCII)
        if parts is None:
            raise ValueError(f"expected a literal, not {literal!r}")
        listed = {int(color) for color in parts[5].split(",")} if parts[5] else set()
        edge = board.edge(board.find(int(parts[1]), int(parts[2])), SIDE_OF_LETTER[parts[3]])
        clause[edge] |= {color for color in range(board.colors) if (color in listed) != (parts[4] == "!")}
    return clause


def recode(board: Board, steps: Steps) -> Board:
    """The board whose cells are blocks, and whose colours are the numbers of words."""
    size, reach = steps.take("blocks")
    width, height = map(natural, size.split("x") if "x" in size else [size, size])
    require(1 <= width <= 32 and 1 <= height <= 32, "expected a size from 1 to 32", ValueError)
    lists: list[list[Word]] = [[], []]
    while steps.is_next("word"):
        letter, *entries = steps.take("word")
        lists[SIDE_OF_LETTER[letter] % 2].append(tuple(None if entry == "-" else natural(entry) for entry in entries))
    numbers = [{word: number for number, word in enumerate(words)} for words in lists]  # The last number counts.
    unlisted = max(map(len, lists))

    grid = len(range(0, board.size[0], width)), len(range(0, board.size[1], height))
    known: dict[object, list[Pattern]] = {}
    blocks: dict[Position, set[Tile]] = {}
    for column, row in product(range(grid[0]), range(grid[1])):
        xs = range(column * width, min((column + 1) * width, board.size[0]))
        ys = range(row * height, min((row + 1) * height, board.size[1]))
        offsets = {(x, y): (x - xs[0], y - ys[0]) for y in ys for x in xs if (x, y) in board.allowed}
        outline = tuple(offsets.values()), room_of(board, xs, ys, natural(reach))
        if outline not in known:
            known[outline] = trimmed(list(patterns_of(board.tiles, outline[0], {})), outline[1])
        rims = [product(xs, ys[:1]), product(xs[-1:], ys), product(xs, ys[-1:]), product(xs[:1], ys)]
        shared = [[offsets[at] if board.is_shared(at, side) else None for at in rims[side]] for side in SIDES]
        blocks[column, row] = set()
        for pattern in known[outline]:
            if all(pattern[offset] in board.allowed[cell] for cell, offset in offsets.items()):
                words = [tuple(None if at is None else pattern[at][side] for at in shared[side]) for side in SIDES]
                blocks[column, row].add(tuple(numbers[side % 2].get(words[side], unlisted) for side in SIDES))
    return Board(grid, board.wraps, set().union(*blocks.values()), blocks, unlisted + 1, (0, 0), grid)


def room_of(board: Board, xs: range, ys: range, reach: int) -> tuple[int, ...]:
    room = tuple(min(reach, lines) for lines in (ys[0], board.size[0] - xs.stop, board.size[1] - ys.stop, xs[0]))
    around = product(range(xs[0] - room[WEST], xs.stop + room[EAST]), range(ys[0] - room[NORTH], ys.stop + room[SOUTH]))
    return room if all(position in board.allowed for position in around) else (0, 0, 0, 0)


def patterns_of(tiles: set[Tile], cells: tuple[Position, ...], laid: Pattern) -> Iterator[Pattern]:
    """Every way to go on from `laid` to all `cells`, which are listed row by row."""
    if len(laid) == len(cells):
        yield laid
        return
    x, y = cells[len(laid)]
    above, before = laid.get((x, y - 1)), laid.get((x - 1, y))
    for tile in tiles:
        if (above is None or above[SOUTH] == tile[NORTH]) and (before is None or before[EAST] == tile[WEST]):
            yield from patterns_of(tiles, cells, {**laid, (x, y): tile})


def trimmed(patterns: list[Pattern], room: tuple[int, ...]) -> list[Pattern]:
    def overlap(pattern: Pattern, side: int) -> tuple[Tile, ...]:
        """The tiles that a copy of the block also covers if it is moved one step towards `side`."""
        return tuple(tile for (x, y), tile in pattern.items() if (x - STEPS[side][0], y - STEPS[side][1]) in pattern)

    for distance in reversed(range(max(room))):
        offered = {
            side: {overlap(other, opposite(side)) for other in patterns} for side in SIDES if room[side] > distance
        }
        patterns = [pattern for pattern in patterns if all(overlap(pattern, side) in offered[side] for side in offered)]
    return patterns


def check_weights(board: Board, steps: Steps) -> None:
    modulus, period_x, period_y = map(natural, steps.take("weights"))
    weights: dict[tuple[int, int, int, int], int] = {}
    while steps.is_next("weight"):
        column, row, letter, color, weight = steps.take("weight")
        key = natural(column), natural(row), {"n": NORTH, "w": WEST}[letter], natural(color)
        is_new = key not in weights and key[0] < period_x and key[1] < period_y
        require(is_new, "expected a new weight within the periods", ValueError)
        weights[key] = int(weight)
    steps.end()

    def weight_on(cell: Position, side: int, color: int) -> int:
        position, named_side = board.edge(cell, side)
        x, y = board.in_region(position)
        weight = weights.get((x % period_x, y % period_y, named_side, color), 0) if board.is_shared(cell, side) else 0
        return weight if side in (SOUTH, EAST) else -weight

    gains = [
        {sum(weight_on(cell, s, tile[s]) for s in SIDES) for tile in tiles} for cell, tiles in board.allowed.items()
    ]
    if not all(gains):
        return  # Some cell allows no tile.
    total = sum(map(min, gains))
    if modulus > 0:
        require(all(len({gain % modulus for gain in own}) == 1 for own in gains), "the gains of a cell differ")
    require(total % modulus != 0 if modulus > 0 else total > 0, "the gains may add up to 0")


def check_lines(board: Board, steps: Steps) -> None:
    letter, most_states = steps.take("lines")
    steps.end()
    towards = STEPS[SIDE_OF_LETTER[letter]]
    states: set[frozenset[tuple[Edge, int]]] = {frozenset()}
    visited: set[Position] = set()
    for cell in sorted(board.allowed, key=lambda cell: (cell[0] * towards[0] + cell[1] * towards[1], cell)):
        neighbors = {side: board.across(cell, side) for side in SIDES if board.is_shared(cell, side)}
        closing = [side for side, other in neighbors.items() if other in visited]
        opening = [side for side, other in neighbors.items() if other not in visited and other != cell]
        shown = {side: {tile[opposite(side)] for tile in board.allowed[neighbors[side]]} for side in opening}
        tiles = [tile for tile in board.allowed[cell] if all(tile[side] in shown[side] for side in opening)]
        moves = [[{(board.edge(cell, s), tile[s]) for s in sides} for sides in (closing, opening)] for tile in tiles]
        states = {(state - closed) | opened for state in states for closed, opened in moves if closed <= state}
        visited.add(cell)
        require(len(states) <= natural(most_states), "the sweep holds more states than stated")
        if not states:
            return
    raise Invalid("the sweep does not run out of states")


def check(problem: dict[str, Any], steps: Steps) -> None:
    """Returns if the steps show that the problem has no tiling."""
    require(steps.take("wang-proof") == ["1"], "expected version 1 of the format", ValueError)
    board = read_board(problem, steps)
    if steps.is_next("piece"):
        keep_piece(board, board.find(*map(natural, steps.take("piece"))))
    if steps.is_next("weights"):
        check_weights(board, steps)
    elif steps.is_next("lines"):
        check_lines(board, steps)
    else:
        check_clauses(recode(board, steps) if steps.is_next("blocks") else board, steps)


def main(problem_path: str, proof_path: str) -> int:
    with open(problem_path, encoding="utf-8-sig") as problem_file, open(proof_path, encoding="utf-8-sig") as proof_file:
        problem, steps = json.load(problem_file), Steps(proof_file.read())
    try:
        check(problem, steps)
    except Invalid as fault:
        print(f"invalid: line {steps.line}: {fault}")
        return 1
    print("valid")
    return 0


if __name__ == "__main__":
    try:
        require(len(sys.argv) == 3, "write: check_proof.py PROBLEM PROOF", ValueError)
        sys.exit(main(*sys.argv[1:]))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
