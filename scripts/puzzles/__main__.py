"""Writes puzzles as Wang problems, from families that `wangbench generate` does not have.

    python3 scripts/puzzles FOLDER < LIST

Each line of the list is FAMILY WIDTH HEIGHT PARAMETER SEED, where a share or density is in percent. Lines
that start with # are skipped.
"""

import sys
from pathlib import Path
from random import Random

import automata  # noqa: F401 - Each of these adds its families.
import circuits  # noqa: F401
import neighbourhoods  # noqa: F401
import pieces  # noqa: F401
from puzzle import FAMILIES, Puzzle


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
