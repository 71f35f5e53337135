"""Runs random commands and Python calls under random caps on memory, and counts how they end.

    python3 scripts/stress-limits.py target/release/wangbench [RUNS [SEED]]

It needs Linux, and the module `wangbench`. A command gets `ulimit -v` or `ulimit -d` of 40 to 500 MB. A Python call
gets that much beyond what the interpreter already has. The exit status is 1 if any run crashes, hangs, or gives a
verdict other than that of a solve without a cap.
"""

import importlib
import itertools
import os
import random
import resource
import subprocess
import sys
import tempfile
import traceback
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import wangbench as wb

# NumPy itself cannot be loaded under the lowest caps, so it is loaded before any is set.
importlib.import_module("numpy")

TIMEOUT = 0.25
MOST_CPU_SECONDS = 20
MOST_OUTPUT = 30 << 20
PROBLEMS = 60
VERDICTS = {10: True, 20: False}
PYTHON_ENDINGS = ["answer", "refusal", "timeout", "rejected", "FAULT"]

# Each family with the longest side that it is given.
FAMILIES = {
    "free:jeandel-rao": 8000,
    "free:kari": 20000,
    "free:ammann": 20000,
    "free:cohen": 20000,
    "free:metallic-9": 3000,
    "torus:kari": 1500,
    "torus:jeandel-rao": 1500,
    "pack:L3": 4000,
    "pack:Y5": 2000,
    "pack:T4": 4000,
    "mutilated": 4000,
    "aztec": 2000,
    "holed:domino,40": 2000,
    "ice": 2000,
    "numberlink:6": 500,
    "bottleneck:8,9": 1000,
    "automaton:110": 1000,
    "pinned:cohen,{pins}": 1000,
    "pinned:kari,{pins}": 1000,
    "sparse-pins:{pins}": 2000,
    "random-set:16384,180": 300,
    "random-set:3000,60": 1000,
    "random-torus:4000,64": 300,
    "many-colors:16384": 1000,
    "planted-tiles:100,2000": 500,
    "game:town,32": 1000,
}


@dataclass
class Case:
    family: str
    width: int
    height: int
    path: Path
    # What a solve without a cap has found, with the file of its tiling or proof.
    verdict: bool | None
    evidence: Path

    def recipe(self) -> list[str]:
        return ["--family", self.family, "--size", f"{self.width}x{self.height}"]


def between(rng: random.Random, least: float, most: float) -> int:
    """A number whose logarithm is uniform."""
    return int(least * (most / least) ** rng.random())


def make_case(program: str, rng: random.Random, path: Path) -> Case:
    family, longest = rng.choice(list(FAMILIES.items()))
    width = height = between(rng, longest / 20, longest) // 2 * 2
    if family.startswith(("free", "pack", "torus", "random")) and rng.random() < 0.3:
        width, height = rng.randint(4, 24), between(rng, 100, 1_000_000)
    family = family.format(pins=between(rng, 10, min(width * height, 1_000_000)))
    case = Case(family, width, height, path.with_suffix(".json"), None, path.with_suffix(".evidence"))
    subprocess.run([program, "generate", *case.recipe(), "--output", case.path], check=True)
    if width * height <= 20_000_000:
        tiling, proof = path.with_suffix(".tiling"), path.with_suffix(".proof")
        flags = ["--timeout-seconds", "0.5", "--output", str(tiling), "--proof", str(proof)]
        solved = subprocess.run([program, "solve", case.path, *flags], capture_output=True, check=False)
        case.verdict, case.evidence = VERDICTS.get(solved.returncode), tiling if tiling.exists() else proof
    return case


def draw_command(case: Case, rng: random.Random, out: Path) -> list[str]:
    path, evidence = str(case.path), str(case.evidence)
    timed = [path, "--timeout-seconds", str(TIMEOUT)]
    threaded = [*timed, "--threads", rng.choice("1124")]
    commands = [
        ["solve", *threaded],
        ["solve", *threaded, "--seed", "1"],
        ["solve", *threaded, "--proof", f"{out}.proof"],
        ["solve", *timed, "--only", rng.choice(["cdcl", "blocks", "lns", "coloring", "transfer", "supertiles"])],
        ["solve", *timed, "--only", rng.choice(["bit-parallel", "elimination", "augmenting", "periodic"])],
        ["solve", *timed, "--engine", "native-reference"],
        ["count", *threaded, *rng.choice([[], ["--by", "0"], ["--weighted"], ["--limit", "5"]])],
        ["sample", *timed, *rng.choice([[], ["--sweeps", "1"]])],
        ["list", *timed],
        ["classify", *timed],
        ["patterns", *timed, "--width", rng.choice("126"), "--height", "3", "--radius", rng.choice("019")],
        ["export", path, "--format", rng.choice(["dimacs", "flatzinc"])],
        ["reduce", path],
        ["render", path, "--output", f"{out}.{rng.choice(['png', 'svg'])}"],
        ["generate", *case.recipe()],
    ]
    if case.verdict:
        commands += [["verify", path, evidence], ["render", path, evidence, "--output", f"{out}.png"]]
    elif case.verdict is False:
        core = ["--core", f"{out}.json", "--shrink-seconds", str(TIMEOUT)]
        commands += [["verify", path, "--proof", evidence, *flags] for flags in ([], core)]
    return rng.choice(commands)


def limit(kind: int, size: int) -> None:
    resource.setrlimit(kind, (size, size))
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def run_command(command: list[str], case: Case, kind: int, cap: int) -> tuple[str, str]:
    """How it ends, and its message."""
    pipe = subprocess.PIPE
    # `preexec_fn` is safe here, because only the forked copies of this process start threads.
    capped = subprocess.Popen(command, stdout=pipe, stderr=pipe, preexec_fn=lambda: limit(kind, cap))  # noqa: PLW1509
    with capped as process:
        assert process.stdout and process.stderr
        process.stdout.read(MOST_OUTPUT)
        process.stdout.close()
        message = process.stderr.read().decode()
    status = process.returncode
    is_wrong = status in VERDICTS and case.verdict not in (None, VERDICTS[status])
    if is_wrong or status not in (0, 1, 2, 10, 20, 141) or "panicked" in message or "internal" in message:
        return "FAULT", f"status {status}: {message}"
    if "memory" in message:
        return "refusal", message
    if "time ran out" in message:
        return "timeout", message
    return ("rejected" if status in (1, 2) else "answer"), message


def python_calls(case: Case) -> dict[str, Callable[[wb.Problem], object]]:
    def solve(problem: wb.Problem, seed: int | None, threads: int) -> wb.Result:
        result = problem.solve(TIMEOUT, seed=seed, threads=threads, proof=threads == 1)
        if result.reason:
            raise (MemoryError if "memory" in result.reason else TimeoutError)(result.reason)
        assert case.verdict in (None, result.satisfiable)
        return result

    def solve_and_verify(problem: wb.Problem) -> None:
        result = solve(problem, None, 1)
        if result.tiling is not None:
            problem.verify(result.tiling)
        elif result.proof is not None:
            problem.check_proof(result.proof)

    return {
        "solve and verify": solve_and_verify,
        "solve with a seed": lambda problem: solve(problem, 1, 1).tiling,
        "solve on 4 threads": lambda problem: solve(problem, None, 4).pieces,
        "count": lambda problem: problem.count(timeout=TIMEOUT),
        "sample": lambda problem: problem.sample(timeout=TIMEOUT),
        "tilings": lambda problem: list(itertools.islice(problem.tilings(timeout=TIMEOUT), 100)),
        "classify": lambda problem: problem.tiles.classify(TIMEOUT, evidence=True),
        "patterns": lambda problem: problem.tiles.patterns(4, 4, 0, timeout=TIMEOUT),
        "conditions": lambda problem: (problem.holes, problem.pins, problem.edges),
        "picture": lambda problem: problem.picture().png(),
        "generate": lambda _: wb.generate(case.family, (case.width, case.height)).reduce(),
    }


def run_python(call: Callable[[wb.Problem], object], case: Case, cap: int) -> tuple[str, str]:
    """Loads the problem and makes the call, in a copy of this process."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return (PYTHON_ENDINGS[status] if status in range(len(PYTHON_ENDINGS)) else "FAULT"), f"status {status}"
    ending = "FAULT"
    try:
        pages = int(Path("/proc/self/statm").read_text().split()[0])
        limit(resource.RLIMIT_AS, pages * resource.getpagesize() + cap)
        call(wb.Problem.load(case.path))
        ending = "answer"
    except MemoryError:
        ending = "refusal"
    except TimeoutError:
        ending = "timeout"
    except ValueError as error:
        print(error, file=sys.stderr)
        ending = "rejected"
    finally:
        if ending == "FAULT":
            traceback.print_exc()
        os._exit(PYTHON_ENDINGS.index(ending))


def main(program: str, runs: str = "1000", seed: str = "0") -> int:
    rng, endings = random.Random(int(seed)), Counter[tuple[str, str]]()
    with tempfile.TemporaryDirectory() as folder:
        cases = [make_case(program, rng, Path(folder, str(number))) for number in range(PROBLEMS)]
        for _ in range(int(runs)):
            case, cap = rng.choice(cases), between(rng, 40e6, 500e6)
            if rng.random() < 0.7:
                command = draw_command(case, rng, Path(folder, "out"))
                kind = rng.choice([resource.RLIMIT_AS, resource.RLIMIT_AS, resource.RLIMIT_DATA])
                way, what = "command", f"{' '.join(command)} with limit {kind}"
                ending, message = run_command([program, *command], case, kind, cap)
            else:
                way, (what, call) = "Python", rng.choice(list(python_calls(case).items()))
                ending, message = run_python(call, case, cap)
            endings[way, ending] += 1
            if ending in ("FAULT", "rejected"):
                print(ending, what, *case.recipe(), f"under {cap} bytes:", message.strip(), flush=True)
    for (way, ending), count in sorted(endings.items()):
        print(f"{way:8} {ending:9} {count:5}")
    return int(any(ending == "FAULT" for _, ending in endings))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
