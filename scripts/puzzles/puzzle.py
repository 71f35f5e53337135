"""A Wang problem under way, and the list of families that make one."""

import json
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from itertools import product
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
