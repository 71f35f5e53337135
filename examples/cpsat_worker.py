#!/usr/bin/env python3
"""OR-Tools' CP-SAT as a worker. After `pip install ortools`, run

    wangbench compare --worker 'cp-sat=python3 examples/cpsat_worker.py' --engine cp-sat --engine native-optimized

It takes the protocol from worker.py, which must lie beside it. docs/engines.md compares the two models.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable

from ortools.sat.python import cp_model
from worker import Cell, Color, Problem, Tiling, serve

NORTH, EAST, SOUTH, WEST = range(4)

# Reads the tiling off a solution, which lists the values of the model's variables.
Decoder = Callable[[list[int]], Tiling]


def zero_one_model(problem: Problem, model: cp_model.CpModel) -> Decoder:
    """A 0-1 variable for each tile of each cell, and an equation for each colour of each edge."""
    chosen = {cell: {tile: model.new_bool_var("") for tile in tiles} for cell, tiles in problem.allowed.items()}
    for cell, own in chosen.items():
        model.add_exactly_one(own.values())
        for side, opposite in [(EAST, WEST), (SOUTH, NORTH)]:
            other = chosen.get(problem.neighbor(cell, side))
            if other is None:
                continue
            showing: dict[Color, tuple[list[cp_model.IntVar], list[cp_model.IntVar]]]
            showing = defaultdict(lambda: ([], []))
            for tile, variable in own.items():
                showing[problem.tiles[tile][side]][0].append(variable)
            for tile, variable in other.items():
                showing[problem.tiles[tile][opposite]][1].append(variable)
            for here, there in showing.values():
                model.add(cp_model.LinearExpr.sum(here) == cp_model.LinearExpr.sum(there))
    return lambda values: {
        cell: tile for cell, own in chosen.items() for tile, variable in own.items() if values[variable.index]
    }


def table_model(problem: Problem, model: cp_model.CpModel) -> Decoder:
    """A variable for the colour of each edge, and for each cell a table of the tiles that it allows."""
    numbers: dict[Color, int] = {}
    rows = [tuple(numbers.setdefault(color, len(numbers)) for color in tile) for tile in problem.tiles]
    colors: dict[tuple[Cell, int], cp_model.IntVar] = defaultdict(lambda: model.new_int_var(0, len(numbers), ""))

    def edges(cell: Cell) -> list[cp_model.IntVar]:
        east, south = problem.neighbor(cell, EAST), problem.neighbor(cell, SOUTH)
        return [colors[cell, NORTH], colors[east, WEST], colors[south, NORTH], colors[cell, WEST]]

    for cell, tiles in problem.allowed.items():
        model.add_allowed_assignments(edges(cell), [rows[tile] for tile in tiles])

    def tile_at(cell: Cell, values: list[int]) -> int:
        row = tuple(values[edge.index] for edge in edges(cell))
        return next(tile for tile in problem.allowed[cell] if rows[tile] == row)

    return lambda values: {cell: tile_at(cell, values) for cell in problem.allowed}


MODELS = {"zero-one": zero_one_model, "table": table_model}


def solve(problem: Problem, model_name: str, parameters: str) -> Tiling | None:
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    decode = MODELS[model_name](problem, model)
    solver.parameters.num_workers = 1  # As every other engine has one thread.
    solver.parameters.linearization_level = 2  # The whole linear relaxation, which refutes cuts.
    if not solver.parameters.merge_text_format(parameters):
        raise SystemExit(f"CP-SAT cannot read the parameters {parameters!r}")
    status = solver.solve(model)
    if status == cp_model.INFEASIBLE:
        return None
    if status != cp_model.OPTIMAL:
        raise SystemExit(f"CP-SAT ended with {solver.status_name(status)}")
    return decode(list(solver.response_proto.solution))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(allow_abbrev=False)
    parser.add_argument("--model", choices=MODELS, default="zero-one")
    parser.add_argument("--parameters", default="", help="CP-SAT's own, as in 'num_workers: 8'")
    flags, protocol_arguments = parser.parse_known_args()
    serve(lambda problem: solve(problem, flags.model, flags.parameters), protocol_arguments)
