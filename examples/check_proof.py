#!/usr/bin/env python3
"""Checks a proof that a region has no tiling, by the rules of docs/proofs.md.

    wangbench reduce FILE > plain.json
    python3 check_proof.py plain.json PROOF

Prints `valid` and exits with 0, or `invalid: line N: reason` and exits with 1. An unreadable file gives 2.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

NORTH, EAST, SOUTH, WEST = SIDES = range(4)
SIDE_NAMES = ["north", "east", "south", "west"]
MOVES = [(0, -1), (1, 0), (0, 1), (-1, 0)]

Position = tuple[int, int]
Edge = tuple[Position, int]  # Always named as the north or west side of a position.
Tile = tuple[int, ...]  # The colours on its four sides.
Clause = dict[Edge, set[int]]  # Some edge has one of the colours given for it.
Pattern = dict[Position, Tile]

# What may follow each keyword. N is a number, and W one that may be negative. The rules are sound for numbers of any
# size, so the format's bounds on them are not enforced.
GRAMMAR = {
    "wang-proof": " 0*1",
    "window": " N N N N",
    "piece": " N N",
    "blocks": " N(xN)? N",
    "word": " [nesw]( N| -)*",
    "clause": "( N,N,[nesw]!?=(N(,N)*)?)*",
    "delete": " N",
    "weights": " N N N",
    "weight": " N N [nw] N W",
    "lines": " [nesw] N( 0*[0-8])?",
    "end": "",
}
ORDER = "wang-proof (window )?(piece )?((blocks (word )*)?(clause |delete )*|weights (weight )*|lines )end"


class Invalid(Exception):
    """A step of the proof does not hold."""


def demand(condition: bool, reason: str) -> None:
    if not condition:
        raise Invalid(reason)


class Steps:
    """The steps of a proof. `line` is the line of the step last taken. Raises ValueError if the text is no proof."""

    def __init__(self, text: str) -> None:
        self.line = 0
        self.rest: list[tuple[int, list[str]]] = []
        for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
            words = re.findall("[^ \t\r\f]+", line)
            if words and not words[0].startswith("#"):
                form = words[0] + GRAMMAR.get(words[0], "").replace("W", "-?N").replace("N", "[0-9]+")
                if words[0] not in GRAMMAR or not re.fullmatch(form, " ".join(words)):
                    raise ValueError(f"line {number} is not a step")
                self.rest.append((number, words))
        if not re.fullmatch(ORDER, " ".join(words[0] for _, words in self.rest)):
            raise ValueError("the steps are not in the order of a proof")
        self.rest.reverse()

    def take(self, *keywords: str) -> list[str]:
        """Returns the words of the next step if it starts with one of the keywords, and otherwise nothing."""
        if self.rest[-1][1][0] not in keywords:
            return []
        self.line, words = self.rest.pop()
        return words

    def require(self, condition: bool, reason: str) -> None:
        """States a condition on the form of the step last taken, which is the same for every problem."""
        if not condition:
            raise ValueError(f"line {self.line}: {reason}")


@dataclass
class Board:
    """A box of positions, counted from its own corner. Those without an entry in `allowed` are holes."""

    size: tuple[int, int]
    wraps: tuple[bool, bool]
    colours: int
    allowed: dict[Position, set[Tile]]
    corner: Position = (0, 0)  # Where the board lies in the region,
    region: tuple[int, int] = (2**32, 2**32)  # and the size of that.

    def locate(self, x: str, y: str) -> Position:
        """Turns a position of the region, as a proof names it, into one of the board."""
        column, row = (int(x) - self.corner[0]) % self.region[0], (int(y) - self.corner[1]) % self.region[1]
        in_region = int(x) < self.region[0] and int(y) < self.region[1]
        demand(in_region and column < self.size[0] and row < self.size[1], f"({x}, {y}) is not on the board")
        return column, row

    def in_region(self, at: Position) -> Position:
        return (at[0] + self.corner[0]) % self.region[0], (at[1] + self.corner[1]) % self.region[1]

    def neighbour(self, at: Position, side: int) -> Position:
        x, y = at[0] + MOVES[side][0], at[1] + MOVES[side][1]
        return x % self.size[0] if self.wraps[0] else x, y % self.size[1] if self.wraps[1] else y

    def edge(self, at: Position, side: int) -> Edge:
        return (at, side) if side in (NORTH, WEST) else (self.neighbour(at, side), opposite(side))

    def shared(self, at: Position, side: int) -> bool:
        return at in self.allowed and self.neighbour(at, side) in self.allowed

    def usable(self, tiles: Iterable[Tile]) -> set[Tile]:
        """Drops the tiles that do not match themselves where a cell is its own neighbour."""
        loops = [side for side in (EAST, SOUTH) if self.neighbour((0, 0), side) == (0, 0)]
        return {tile for tile in tiles if all(tile[side] == tile[opposite(side)] for side in loops)}


def opposite(side: int) -> int:
    return (side + 2) % 4


def box(width: int, height: int) -> list[Position]:
    return [(x, y) for y in range(height) for x in range(width)]


def read_board(problem: dict[str, Any], steps: Steps) -> tuple[Board, set[Tile]]:
    """Returns the board and its usable tiles. A window is sound because a tiling also tiles each part of the region."""
    known = {"tiles", "weights", "width", "height", "wrap", "holes", "edges", "pins", "comment", *SIDE_NAMES}
    if not known.issuperset(problem) or not isinstance(problem["tiles"], list):
        raise ValueError("the problem is not in the plain form that `wangbench reduce` writes")
    numbers: dict[str, int] = {}
    tiles = [tuple(numbers.setdefault(str(name), len(numbers)) for name in tile) for tile in problem["tiles"]]
    region = problem["width"], problem["height"]
    wraps = "x" in problem.get("wrap", ""), "y" in problem.get("wrap", "")
    corner, size = (0, 0), region
    if step := steps.take("window"):
        corner, size = (int(step[1]), int(step[2])), (int(step[3]), int(step[4]))
        for start, length, whole, wrapped in zip(corner, size, region, wraps):
            demand(start < whole and 1 <= length <= (whole if wrapped else whole - start), "the window does not fit")
    wraps = wraps[0] and size[0] == region[0], wraps[1] and size[1] == region[1]
    board = Board(size, wraps, max(len(numbers), 1), {}, corner, region)
    usable = board.usable(tiles)

    holes = {(x + i, y) for x, y, *run in problem.get("holes", []) for i in range(run[0] if run else 1)}
    cells = {board.in_region(at): usable for at in box(*size) if board.in_region(at) not in holes}
    for pin in problem.get("pins", []):
        if (at := (pin["x"], pin["y"])) in cells:
            cells[at] = cells[at] & {tiles[number] for number in pin["tiles"]}
    prescribed = [((e["x"], e["y"]), SIDE_NAMES.index(e["side"]), e["color"]) for e in problem.get("edges", [])]
    for side, name in enumerate(SIDE_NAMES):
        for i in range(region[side % 2]):
            colour = problem[name][i] if isinstance(problem.get(name), list) else problem.get(name)
            prescribed.append(([(i, 0), (region[0] - 1, i), (i, region[1] - 1), (0, i)][side], side, colour))
    for at, side, colour in prescribed:
        if at in cells and colour is not None:
            cells[at] = {tile for tile in cells[at] if tile[side] == numbers.get(str(colour))}
    board.allowed = {at: cells[board.in_region(at)] for at in box(*size) if board.in_region(at) in cells}
    return board, usable


def keep_piece(board: Board, start: Position) -> None:
    """Keeps only the cells that are joined to `start`. This is sound for the same reason as a window."""
    piece, todo = {}, [start]
    while todo:
        at = todo.pop()
        if at in board.allowed and at not in piece:
            piece[at] = board.allowed[at]
            todo += [board.neighbour(at, side) for side in SIDES]
    board.allowed = piece


def check_clauses(board: Board, steps: Steps) -> None:
    """Sound because propagation never removes the colour that a tiling has on an edge: the tiling's own tile keeps
    it in a cell, and the tiling satisfies every accepted clause. So where there is a conflict, there is no tiling."""
    every = set(range(board.colours))
    edges = {at: [board.edge(at, side) for side in SIDES] for at in board.allowed}
    clauses: dict[int, Clause] = {}
    users: dict[Edge, set[Position | int]] = defaultdict(set)  # The cells and clause numbers that look at an edge.
    for at, side in product(board.allowed, SIDES):
        users[edges[at][side]].add(at)

    def consequences(user: Position | int, possible: dict[Edge, set[int]]) -> dict[Edge, set[int]] | None:
        """Returns the colours to which a cell or a clause narrows edges, or None if it cannot be satisfied."""
        if isinstance(user, int):
            left = {edge: both for edge, colours in clauses[user].items() if (both := colours & possible[edge])}
            return None if not left else left if len(left) == 1 else {}
        n, e, s, w = (possible[edge] for edge in edges[user])
        tiles = [t for t in board.allowed[user] if t[NORTH] in n and t[EAST] in e and t[SOUTH] in s and t[WEST] in w]
        return {edges[user][side]: {tile[side] for tile in tiles} for side in SIDES} if tiles else None

    def conflict(possible: dict[Edge, set[int]], todo: set[Position | int]) -> bool:
        """Propagates. It replaces the sets in `possible` and never changes them, so a shallow copy can be a trial."""
        while todo:
            narrowed = consequences(todo.pop(), possible)
            if narrowed is None:
                return True
            for edge, colours in narrowed.items():
                if colours != possible[edge]:
                    possible[edge] = colours
                    todo |= users[edge]
        return False

    possible: dict[Edge, set[int]] = defaultdict(lambda: every)
    refuted = conflict(possible, set(board.allowed))
    stated = 0
    while step := steps.take("clause", "delete"):
        if step[0] == "delete":
            demand(1 <= int(step[1]) <= stated, "no clause has this number")
            for edge in clauses.pop(int(step[1]), {}):
                users[edge].remove(int(step[1]))
            continue
        stated += 1
        clause = clauses[stated] = read_clause(board, step[1:])
        if not refuted:
            trial = possible.copy()
            trial.update({edge: possible[edge] - colours for edge, colours in clause.items()})
            emptied = any(not trial[edge] for edge in clause)
            follows = emptied or conflict(trial, {user for edge in clause for user in users[edge]})
            demand(follows, "the clause does not follow by propagation")
        for edge in clause:
            users[edge].add(stated)
        refuted = refuted or conflict(possible, {stated})
    steps.take("end")
    demand(refuted, "the clauses lead to no conflict")


def read_clause(board: Board, literals: list[str]) -> Clause:
    clause: Clause = {}
    for literal in literals:
        place, listed = literal.split("=")
        x, y, side = place.split(",")
        colours = {int(colour) for colour in listed.split(",") if colour}
        if side.endswith("!"):
            colours = set(range(board.colours)) - colours
        clause.setdefault(board.edge(board.locate(x, y), "nesw".index(side[0])), set()).update(colours)
    return clause


def find_patterns(cells: list[Position], tiles: set[Tile], room: list[int]) -> list[Pattern]:
    """Returns the patterns on `cells`, given in reading order, that go on as far as the room on each side demands.

    A tiling shows a pattern in each frame of this size within the room. A frame at most d steps from the block survives
    the round for d, since the frames one step further survived the round before. So the block's own pattern is kept."""
    patterns: list[Pattern] = [{}]
    for x, y in cells:
        patterns = [
            pattern | {(x, y): tile}
            for pattern, tile in product(patterns, tiles)
            if (x, y - 1) not in pattern or pattern[x, y - 1][SOUTH] == tile[NORTH]
            if (x - 1, y) not in pattern or pattern[x - 1, y][EAST] == tile[WEST]
        ]

    def overlap(pattern: Pattern, side: int) -> tuple[Tile, ...]:
        """The tiles that the pattern has in common with a frame one position towards `side`."""
        return tuple(pattern[x, y] for x, y in cells if (x - MOVES[side][0], y - MOVES[side][1]) in pattern)

    for distance in reversed(range(max(room))):
        offered = {side: {overlap(p, opposite(side)) for p in patterns} for side in SIDES if room[side] > distance}
        patterns = [p for p in patterns if all(overlap(p, side) in offered[side] for side in offered)]
    return patterns


def make_blocks(board: Board, tiles: set[Tile], step: list[str], steps: Steps) -> Board:
    """Returns the board of blocks. A tiling of the old board gives one of the new: each block allows the tiling's own
    pattern, and neighbouring blocks show each other the same word, and so the same number."""
    sizes, reach = [int(size) for size in step[1].split("x")], int(step[2])
    width, height = sizes[0], sizes[-1]
    steps.require(1 <= width <= 32 and 1 <= height <= 32, "a side of a block must be from 1 to 32")
    words: list[list[tuple[int | None, ...]]] = [[], []]  # For north and south, and for east and west.
    while step := steps.take("word"):
        axis = "nesw".index(step[1]) % 2
        words[axis].append(tuple(None if entry == "-" else int(entry) for entry in step[2:]))
        steps.require(len(step) - 2 <= (width, height)[axis], "the word is longer than the side of a block")
        steps.require(len(words[axis]) < 16384, "there are too many words")
    numbers = [{word: number for number, word in enumerate(listed)} for listed in words]
    unlisted = max(len(listed) for listed in words)

    blocks = Board((-(-board.size[0] // width), -(-board.size[1] // height)), board.wraps, unlisted + 1, {})
    found: dict[tuple[tuple[Position, ...], tuple[int, ...]], list[Pattern]] = {}
    for column, row in box(*blocks.size):
        left, top = column * width, row * height
        w, h = min(width, board.size[0] - left), min(height, board.size[1] - top)
        place = {(x, y): (left + x, top + y) for x, y in box(w, h)}
        cells = [at for at in place if place[at] in board.allowed]
        room = [min(reach, lines) for lines in (top, board.size[0] - left - w, board.size[1] - top - h, left)]
        xs, ys = range(left - room[WEST], left + w + room[EAST]), range(top - room[NORTH], top + h + room[SOUTH])
        if any(at not in board.allowed for at in product(xs, ys)):
            room = [0, 0, 0, 0]
        if (shape := (tuple(cells), tuple(room))) not in found:
            found[shape] = find_patterns(cells, tiles, room)
        rims = [[(x, y) for x, y in place if (x + dx, y + dy) not in place] for dx, dy in MOVES]
        allowed = set()
        for pattern in found[shape]:
            if all(pattern[at] in board.allowed[place[at]] for at in cells):
                shown = [tuple(pattern[at][s] if board.shared(place[at], s) else None for at in rims[s]) for s in SIDES]
                allowed.add(tuple(numbers[side % 2].get(shown[side], unlisted) for side in SIDES))
        blocks.allowed[column, row] = blocks.usable(allowed)
    return blocks


def check_weights(board: Board, step: list[str], steps: Steps) -> None:
    """Sound because in a tiling each shared edge has one colour, whose weight is added for one cell and subtracted for
    the other. The gains of a tiling therefore add up to exactly 0."""
    modulus, period_x, period_y = map(int, step[1:])
    steps.require(period_x >= 1 and period_y >= 1, "a period must be at least 1")
    weights: dict[tuple[int, int, int, int], int] = {}
    while step := steps.take("weight"):
        key = int(step[1]), int(step[2]), "nesw".index(step[3]), int(step[4])
        steps.require(key[0] < period_x and key[1] < period_y, "the position is not below the periods")
        steps.require(key not in weights, "this colour already has a weight here")
        weights[key] = int(step[5])
    steps.take("end")

    def gain(at: Position, tile: Tile) -> int:
        total = 0
        for side in SIDES:
            if board.shared(at, side):
                owner, name = board.edge(at, side)
                x, y = board.in_region(owner)
                weight = weights.get((x % period_x, y % period_y, name, tile[side]), 0)
                total += weight if side in (SOUTH, EAST) else -weight
        return total % modulus if modulus else total

    gains = [{gain(at, tile) for tile in tiles} for at, tiles in board.allowed.items()]
    if not all(gains):
        return  # Some cell allows no tile.
    total = sum(min(cell) for cell in gains)
    if modulus:
        demand(all(len(cell) == 1 for cell in gains), "the tiles of a cell differ in their gain")
        demand(total % modulus != 0, "the gains add up to 0")
    else:
        demand(total > 0, f"the least gains add up to {total}")


def can_tile(board: Board, cells: list[Position], given: dict[Position, int]) -> bool:
    """Whether the cells have a tiling with the given colours. An edge is named by twice its middle, so none wraps."""
    edges = [[(2 * x + dx, 2 * y + dy) for dx, dy in MOVES] for x, y in cells]
    ways = {frozenset(given.items())}
    for index, at in enumerate(cells):
        later = {edge for around in edges[index + 1 :] for edge in around}
        ways = {
            frozenset(pair for pair in [*way.items(), *zip(edges[index], tile)] if pair[0] in later)
            for way in map(dict, ways)
            for tile in board.allowed[at]
            if all(way.get(edge, colour) == colour for edge, colour in zip(edges[index], tile))
        }
    return bool(ways)


def check_lines(board: Board, step: list[str], steps: Steps) -> None:
    """Sound because a tiling would give a state after every visit: its own colours on the edges of the front."""
    forward, most, lines_ahead = "nesw".index(step[1]), int(step[2]), int(step[3]) if step[3:] else 0
    dx, dy = MOVES[forward]
    steps.take("end")
    front: list[Edge] = []  # The shared edges between a visited cell and one that is not yet visited.
    states: set[tuple[int, ...]] = {()}
    unvisited = set(board.allowed)
    line: list[Position] = []  # The positions of the present line that have been passed.
    for at in sorted(box(*board.size), key=lambda at: (at[0] * dx + at[1] * dy, at)):
        line = [(x, y) for x, y in line if x * dx + y * dy == at[0] * dx + at[1] * dy] + [at]
        if at in board.allowed:
            unvisited.remove(at)
            front, states = visit(board, at, unvisited, front, states)
            demand(len(states) <= most, f"a visit leaves more than {most} states")
        beyond = [(x + dx * far, y + dy * far) for x, y in line for far in range(1, lines_ahead + 1)]
        if cells := [cell for cell in beyond if cell in board.allowed]:
            facing = [(x, y) for x, y in line if (x, y) in board.allowed and (x + dx, y + dy) in board.allowed]
            slots = {(2 * x + dx, 2 * y + dy): front.index(board.edge((x, y), forward)) for x, y in facing}
            states = {state for state in states if can_tile(board, cells, {e: state[i] for e, i in slots.items()})}
        if not states:
            return
    raise Invalid("a state is left after the last visit")


def visit(
    board: Board, at: Position, unvisited: set[Position], front: list[Edge], states: set[tuple[int, ...]]
) -> tuple[list[Edge], set[tuple[int, ...]]]:
    """Returns the front and the states after one more cell."""
    behind = {board.edge(at, side): side for side in SIDES if board.edge(at, side) in front}
    ahead = [side for side in SIDES if board.neighbour(at, side) in unvisited]
    tiles = board.allowed[at]
    for side in ahead:
        offered = {tile[opposite(side)] for tile in board.allowed[board.neighbour(at, side)]}
        tiles = {tile for tile in tiles if tile[side] in offered}
    kept = [edge for edge in front if edge not in behind]
    return kept + [board.edge(at, side) for side in ahead], {
        tuple([state[edge] for edge in kept] + [tile[side] for side in ahead])
        for state in (dict(zip(front, colours)) for colours in states)
        for tile in tiles
        if all(tile[side] == state[edge] for edge, side in behind.items())
    }


def check(problem: dict[str, Any], steps: Steps) -> None:
    """Returns only if the steps prove that the problem has no tiling."""
    steps.take("wang-proof")
    board, tiles = read_board(problem, steps)
    if step := steps.take("piece"):
        keep_piece(board, board.locate(step[1], step[2]))
    if step := steps.take("weights"):
        check_weights(board, step, steps)
    elif step := steps.take("lines"):
        check_lines(board, step, steps)
    elif step := steps.take("blocks"):
        check_clauses(make_blocks(board, tiles, step, steps), steps)
    else:
        check_clauses(board, steps)


def main() -> int:
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        return 2
    try:
        problem = json.loads(Path(sys.argv[1]).read_bytes())
        steps = Steps(Path(sys.argv[2]).read_bytes().decode(errors="replace"))
        check(problem, steps)
    except Invalid as reason:
        print(f"invalid: line {steps.line}: {reason}")
        return 1
    except (OSError, ValueError, LookupError, TypeError, MemoryError) as error:
        print(f"error: {error} ({type(error).__name__})", file=sys.stderr)
        return 2
    print("valid")
    return 0


if __name__ == "__main__":
    sys.exit(main())
