"""Draws about 350 new problems of all kinds into a folder, to fit the solver's shares on or to check them.

    python3 scripts/draw-problems.py WANGBENCH SEED FOLDER

Each line of the lists in `cases/` serves as a template, and gets another seed and, where it can, another size.
"""

import subprocess
import sys
from collections.abc import Iterator
from math import gcd
from pathlib import Path
from random import Random

SCRIPTS = Path(__file__).parent
FORMULAS = [(family, variables) for family in ("planted", "refuted") for variables in (3, 6, 6, 9, 9, 12, 12, 15, 18, 24)]
# Steps of this size keep the remainders on which a packing's answer mostly depends.
STEP = 60


def templates(*names: str) -> Iterator[list[str]]:
    for name in names:
        lines = (SCRIPTS / "cases" / name).read_text(encoding="utf-8").splitlines()
        yield from (line.split() for line in lines if line and not line.startswith("#"))


def varied_size(family: str, size: str, rng: Random) -> str:
    sides = [int(side) for side in size.split("x")]
    if family.startswith("pack") and max(sides) < 3 * STEP and len(sides) == 2:
        # The side that makes the area divisible stays.
        sides.sort(key=lambda side: gcd(side, STEP))
        sides[0] += rng.randint(0, 4)
        rng.shuffle(sides)
    elif family.startswith(("pack", "holed", "rooms", "aztec", "mutilated")):
        sides = [side + STEP * rng.randint(-(side // (3 * STEP)), side // (3 * STEP)) for side in sides]
    else:
        scale = rng.uniform(0.8, 1.1)
        sides = [max(1, round(side * scale)) for side in sides]
    return "x".join(map(str, sides))


def generate(wangbench: str, path: Path, arguments: list[str]) -> None:
    """A size that a family refuses is left out."""
    subprocess.run([wangbench, "generate", *arguments, "--output", str(path)], capture_output=True, check=False)


def main(wangbench: str, seed: int, folder: Path) -> None:
    rng = Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for family, size, *_ in templates("hunt.txt", "targets.txt", "tuning.txt", "templates.txt"):
        size, own_seed = varied_size(family, size, rng), str(rng.randrange(100_000))
        path = folder / f"{family}_{size}_{own_seed}.json".replace("/", "_")
        generate(wangbench, path, ["--family", family, "--size", size, "--seed", own_seed])
    for family, variables in FORMULAS:
        own_seed = str(rng.randrange(100_000))
        path = folder / f"{family}_{variables}_{own_seed}.cm13"
        generate(wangbench, path, ["--family", family, "--variables", str(variables), "--seed", own_seed])
    shapes = [words[:-1] for words in templates("puzzles.txt")]
    for name, width, height, parameter, _ in templates("large-puzzles.txt"):
        shapes.append([name, str(int(width) // 2), str(int(height) // 2), parameter])
    puzzles = "".join(f"{' '.join(shape)} {rng.randrange(100_000)}\n" for shape in shapes)
    subprocess.run([sys.executable, "-B", str(SCRIPTS / "puzzles"), str(folder)], input=puzzles, text=True, check=True)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
