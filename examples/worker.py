#!/usr/bin/env python3
"""A worker for `wangbench compare --worker example='python3 examples/worker.py'`.

`read` and `serve` are the protocol, which docs/campaigns.md describes, and cpsat_worker.py uses them too.
`solve` propagates and backtracks. It needs no package, and suits small regions only.
"""

import argparse
import json
import time
from collections.abc import Callable
from dataclasses import dataclass

SIDES = ["north", "east", "south", "west"]
STEPS = [(0, -1), (1, 0), (0, 1), (-1, 0)]

Cell = tuple[int, int]
Color = int | str
Tiling = dict[Cell, int]


@dataclass
class Problem:
    tiles: list[list[Color]]
    width: int
    height: int
    wrap: str
    allowed: dict[Cell, list[int]]  # The tiles that each cell's pins and coloured sides leave.

    def neighbor(self, cell: Cell, side: int) -> Cell:
        x, y = cell[0] + STEPS[side][0], cell[1] + STEPS[side][1]
        return x % self.width if "x" in self.wrap else x, y % self.height if "y" in self.wrap else y


def read(path: str) -> Problem:
    with open(path, encoding="utf-8") as file:
        problem = json.load(file)
    tiles, width, height = problem["tiles"], problem["width"], problem["height"]
    holes = {(x + i, y) for x, y, *run in problem.get("holes", []) for i in range(run[0] if run else 1)}
    cells = [(x, y) for x in range(width) for y in range(height) if (x, y) not in holes]
    allowed = {cell: list(range(len(tiles))) for cell in cells}

    def require(cell: Cell, side: int, color: Color | None) -> None:
        if color is not None and cell in allowed:
            allowed[cell] = [tile for tile in allowed[cell] if tiles[tile][side] == color]

    for side, name in enumerate(SIDES):
        colors, length = problem.get(name), height if side % 2 else width
        for i, color in enumerate(colors if isinstance(colors, list) else [colors] * length):
            require([(i, 0), (width - 1, i), (i, height - 1), (0, i)][side], side, color)
    for edge in problem.get("edges", []):
        require((edge["x"], edge["y"]), SIDES.index(edge["side"]), edge["color"])
    for pin in problem.get("pins", []):
        allowed[pin["x"], pin["y"]] = [tile for tile in allowed[pin["x"], pin["y"]] if tile in pin["tiles"]]
    return Problem(tiles, width, height, problem.get("wrap", ""), allowed)


def solve(problem: Problem) -> Tiling | None:
    """A tiling, or None if there is none."""
    tiles = problem.tiles
    branches = [(dict(problem.allowed), set(problem.allowed))]
    while branches:
        options, changed = branches.pop()
        while changed and options[cell := changed.pop()]:
            for side in range(4):
                neighbor = problem.neighbor(cell, side)
                colors, opposite = {tiles[tile][side] for tile in options[cell]}, (side + 2) % 4
                fitting = [tile for tile in options.get(neighbor, []) if tiles[tile][opposite] in colors]
                if len(fitting) < len(options.get(neighbor, [])):
                    options[neighbor] = fitting
                    changed.add(neighbor)
        if all(options.values()):
            undecided = next((cell for cell in options if len(options[cell]) > 1), None)
            if undecided is None:  # One tile is left in each cell, and every edge has been checked.
                return {cell: tile for cell, (tile,) in options.items()}
            branches += [({**options, undecided: [tile]}, {undecided}) for tile in options[undecided]]
    return None


def serve(solver: Callable[[Problem], Tiling | None], arguments: list[str] | None = None) -> None:
    """Takes one sample: times the solver as the arguments say, writes its tiling, and prints the reply."""
    parser = argparse.ArgumentParser()
    for flag in ["--scope", "--iterations", "--input", "--problem", "--tiling"]:
        parser.add_argument(flag, required=True)
    flags = parser.parse_args(arguments)

    prepared = read(flags.problem) if flags.scope == "wang-solve-verified" else None
    started = time.perf_counter_ns()
    for _ in range(int(flags.iterations)):
        problem = prepared or read(flags.problem)
        tiling = solver(problem)
    elapsed_ns = time.perf_counter_ns() - started

    if tiling is not None:
        rows = [[tiling.get((x, y)) for x in range(problem.width)] for y in range(problem.height)]
        with open(flags.tiling, "w", encoding="utf-8") as file:
            json.dump({"width": problem.width, "height": problem.height, "rows": rows}, file)
    print(json.dumps({"status": "UNSAT" if tiling is None else "SAT", "elapsed_ns": elapsed_ns}))


if __name__ == "__main__":
    serve(solve)
