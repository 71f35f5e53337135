#!/usr/bin/env python3
"""A worker for `wangbench compare --worker example='python3 examples/worker.py'`.

It propagates and backtracks, and suits small regions. docs/campaigns.md describes the protocol.
"""

import argparse
import json
import time

SIDES = ["north", "east", "south", "west"]


def read(path):
    """The tiles, the size, and for each cell the tiles that its pins and coloured sides allow."""
    with open(path, encoding="utf-8") as file:
        problem = json.load(file)
    tiles, width, height = problem["tiles"], problem["width"], problem["height"]
    holes = {tuple(hole) for hole in problem.get("holes", [])}
    allowed = {(x, y): range(len(tiles)) for x in range(width) for y in range(height) if (x, y) not in holes}

    def require(cell, side, color):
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
    return tiles, width, height, allowed


def solve(tiles, width, height, allowed):
    """The rows of a tiling, or None."""
    branches = [(dict(allowed), set(allowed))]
    while branches:
        options, changed = branches.pop()
        while changed and options[cell := changed.pop()]:
            for side, (dx, dy) in enumerate([(0, -1), (1, 0), (0, 1), (-1, 0)]):
                neighbor, colors = (cell[0] + dx, cell[1] + dy), {tiles[tile][side] for tile in options[cell]}
                fitting = [tile for tile in options.get(neighbor, []) if tiles[tile][side ^ 2] in colors]
                if len(fitting) < len(options.get(neighbor, [])):
                    options[neighbor] = fitting
                    changed.add(neighbor)
        if all(options.values()):
            cell = next((cell for cell in options if len(options[cell]) > 1), None)
            if cell is None:  # One tile is left in each cell, and every edge has been checked.
                return [[options.get((x, y), [None])[0] for x in range(width)] for y in range(height)]
            branches += [({**options, cell: [tile]}, {cell}) for tile in options[cell]]
    return None


parser = argparse.ArgumentParser()
for flag in ["--scope", "--iterations", "--input", "--problem", "--tiling"]:
    parser.add_argument(flag, required=True)
flags = parser.parse_args()

prepared = read(flags.problem) if flags.scope == "wang-solve-verified" else None
started = time.perf_counter_ns()
for _ in range(int(flags.iterations)):
    rows = solve(*(prepared or read(flags.problem)))
elapsed_ns = time.perf_counter_ns() - started

if rows is not None:
    with open(flags.tiling, "w", encoding="utf-8") as file:
        json.dump({"width": len(rows[0]), "height": len(rows), "rows": rows}, file)
print(json.dumps({"status": "UNSAT" if rows is None else "SAT", "elapsed_ns": elapsed_ns}))
