"""Problems of logic and arithmetic, laid out as wires and gates."""

from collections.abc import Callable
from itertools import permutations, product

from puzzle import Bits, Cell, Puzzle, family


def read_rows(
    puzzle: Puzzle,
    values: int,
    rule: Callable[[Cell, int, int], int | None],
    start: int = 0,
    states: int | None = None,
) -> None:
    """A value runs down each column, and each row folds them into a state by `rule`.

    Unless their number is given, there is one more state than there are values.
    """
    for x, y in puzzle.cells():
        moves = (
            (value, state, rule((x, y), value, state))
            for value in range(values)
            for state in range(states or values + 1)
        )
        puzzle.pin(
            (x, y), ((value, after, value, state) for value, state, after in moves if after is not None)
        )
    puzzle.close(start, "west")


@family
def clauses(puzzle: Puzzle) -> None:
    """Random SAT: a variable in each column, and a clause in each row. The parameter is its length."""
    literals = {
        (x, y): puzzle.random.randrange(2)
        for y in range(puzzle.height)
        for x in puzzle.random.sample(range(puzzle.width), puzzle.parameter)
    }
    read_rows(
        puzzle, 2, lambda cell, value, state: state | (literals.get(cell) == value) if state < 2 else None
    )
    puzzle.close(1, "east")


@family
def exact_cover(puzzle: Puzzle) -> None:
    """Choose columns so that each row has just one, of as many as the parameter that could serve it."""
    serves = {
        (x, y)
        for y in range(puzzle.height)
        for x in puzzle.random.sample(range(puzzle.width), puzzle.parameter)
    }

    def rule(cell: Cell, chosen: int, served: int) -> int | None:
        total = served + (chosen and cell in serves)
        return total if total < 2 else None

    read_rows(puzzle, 2, rule)
    puzzle.close(1, "east")


@family
def graph(puzzle: Puzzle) -> None:
    """Colour a random graph: a vertex in each column, an edge in each row. The parameter counts colours."""
    ends = {(x, y) for y in range(puzzle.height) for x in puzzle.random.sample(range(puzzle.width), 2)}
    blank = puzzle.parameter

    def rule(cell: Cell, color: int, carried: int) -> int | None:
        if cell not in ends:
            return carried
        return color if carried == blank else None if carried == color else blank

    read_rows(puzzle, puzzle.parameter, rule, blank)


@family
def subset_sum(puzzle: Puzzle) -> None:
    """Add some of the rows' numbers up to a sum that half of them have. The parameter is not used."""
    numbers = [
        puzzle.random.getrandbits(puzzle.width - puzzle.height.bit_length()) for _ in range(puzzle.height)
    ]
    total = sum(puzzle.random.sample(numbers, puzzle.height // 2))
    for x, y in puzzle.cells():
        digits = (
            (before, carry, used, before + carry + (used & numbers[y] >> x))
            for before, carry, used in product((0, 1), (0, 1) if x else (0,), (0, 1))
        )
        puzzle.pin(
            (x, y),
            ((before, (used, add // 2), add % 2, (used, carry)) for before, carry, used, add in digits),
        )
    puzzle.close(0, "north")
    puzzle.borders["south"] = [total >> x & 1 for x in range(puzzle.width)]


@family
def equations(puzzle: Puzzle) -> None:
    """Sums of bits modulo two that have a solution, one in each row. The parameter is their length."""
    bits = [puzzle.random.randrange(2) for _ in range(puzzle.width)]
    terms = [puzzle.random.sample(range(puzzle.width), puzzle.parameter) for _ in range(puzzle.height)]
    read_rows(
        puzzle, 2, lambda cell, bit, total: total ^ (bit and cell[0] in terms[cell[1]]) if total < 2 else None
    )
    puzzle.borders["east"] = [sum(bits[x] for x in row) % 2 for row in terms]


@family
def hypergraph(puzzle: Puzzle) -> None:
    """Colour the columns in two colours so that each row has both, among as many as the parameter."""
    members = [puzzle.random.sample(range(puzzle.width), puzzle.parameter) for _ in range(puzzle.height)]
    read_rows(puzzle, 2, lambda cell, bit, seen: seen | (cell[0] in members[cell[1]]) << bit, states=4)
    puzzle.close(3, "east")


@family
def bins(puzzle: Puzzle) -> None:
    """Put each row's item into a column. The parameter is the room that each has beyond the average load."""
    sizes = [puzzle.random.randint(2, 9) for _ in range(puzzle.height)]
    room = -(-sum(sizes) // puzzle.width) + puzzle.parameter
    for x, y in puzzle.cells():
        passed = [(load, placed, load, placed) for load, placed in product(range(room + 1), (0, 1))]
        taken = [(load, 1, load + sizes[y], 0) for load in range(room + 1 - sizes[y])]
        puzzle.pin((x, y), passed + taken)
    puzzle.close(0, "north", "west")
    puzzle.close(1, "east")


@family
def swaps(puzzle: Puzzle) -> None:
    """Turn a word into a shuffle of it, by swaps of neighbours in each row. The parameter counts the letters."""
    letters, none = range(puzzle.parameter), "none"
    puzzle.add((letter, none, letter, none) for letter in letters)
    for left, right in permutations(letters, 2):
        puzzle.add([(left, (left, right), right, none), (right, none, left, (left, right))])
    word = [puzzle.random.choice(letters) for _ in range(puzzle.width)]
    moved = sorted(range(puzzle.width), key=lambda x: x + puzzle.random.uniform(0, 1.3 * puzzle.height))
    puzzle.borders = {"north": list(word), "south": [word[x] for x in moved]}
    puzzle.close(none, "east", "west")


@family
def alignment(puzzle: Puzzle) -> None:
    """Fill the gaps of two words to give the last row and column of their table of edit distances."""
    across, down = (
        [puzzle.random.randrange(3) for _ in range(size)] for size in (puzzle.width, puzzle.height)
    )

    def tile(top: int, side: int, above: int, before: int) -> tuple[tuple[int, int], ...]:
        distance = min(int(top != side), above + 1, before + 1)
        return (top, above), (side, distance - above), (top, distance - before), (side, before)

    steps = list(product(range(3), range(3), (-1, 0, 1), (-1, 0, 1)))
    columns, rows = [1] * puzzle.width, [1] * puzzle.height
    for x, y in puzzle.cells():
        _, (_, rows[y]), (_, columns[x]), _ = tile(across[x], down[y], columns[x], rows[y])
        is_given = (x == 0 or y == 0) and puzzle.chance()
        fitting = (
            (north, east, south, west)
            for north, east, south, west in (tile(*step) for step in steps)
            if (y > 0 or north[1] == 1 and (not is_given or north[0] == across[x]))
            and (x > 0 or west[1] == 1 and (not is_given or west[0] == down[y]))
            and (y + 1 < puzzle.height or south[1] == columns[x])
            and (x + 1 < puzzle.width or east[1] == rows[y])
        )
        puzzle.pin((x, y), fitting)


@family
def metallic(puzzle: Puzzle) -> None:
    """Every instance of Labbé's aperiodic chip (arXiv:2403.03197). The parameter n gives n² + 8n + 13 tiles."""
    n = puzzle.parameter
    labels = [(a, b, c) for a, b, c in product((0, 1), (0, 1), range(n + 2)) if a <= b <= c]

    def output(own: Bits, other: Bits) -> Bits:
        return own[0], 1 if own[0] else other[2] - n, own[2] + 1 if other[0] else other[1] + own[0]

    pairs = (
        (output(south, west), output(west, south), south, west) for south, west in product(labels, labels)
    )
    puzzle.add(tile for tile in pairs if tile[0] in labels and tile[1] in labels)


@family
def inequalities(puzzle: Puzzle) -> None:
    """Choose columns so that each row has two or three, of as many as the parameter that could serve it."""
    members = [puzzle.random.sample(range(puzzle.width), puzzle.parameter) for _ in range(puzzle.height)]

    def rule(cell: Cell, chosen: int, before: int) -> int | None:
        after = before + chosen * (cell[0] in members[cell[1]])
        least = 2 if cell[0] + 1 == puzzle.width else 0
        return after if least <= after <= 3 else None

    read_rows(puzzle, 2, rule, states=4)


@family
def scrambler(puzzle: Puzzle) -> None:
    """The input of a lattice of random gates on digits below the parameter, from half of its output."""
    digits = range(puzzle.parameter)
    pairs = list(product(digits, digits))
    gates = [{pair: puzzle.random.choice(pairs) for pair in pairs} for _ in range(8)]
    columns = [puzzle.random.choice(digits) for _ in range(puzzle.width)]
    rows = [puzzle.random.choice(digits) for _ in range(puzzle.height)]
    puzzle.borders["west"] = list(rows)
    for x, y in puzzle.cells():
        gate = puzzle.random.choice(gates)
        puzzle.pin((x, y), ((north, east, south, west) for (north, west), (south, east) in gate.items()))
        columns[x], rows[y] = gate[columns[x], rows[y]]
    puzzle.borders["south"] = list(columns)
