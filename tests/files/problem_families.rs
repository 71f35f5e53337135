//! The families against published counts and theorems. The corpus manifest pins their bytes.

use sha2::{Digest, Sha256};
use wangbench::families::{FAMILIES, Recipe};
use wangbench::solver::reference;
use wangbench::wang::{Answer, Deadline, Problem, Side, Tiling, verify};

use crate::common::brute_force_count;
use crate::{assert_mentions, in_package};

/// The problem as a user gets it: through its file.
fn generate(recipe: &str) -> Problem {
    let file = recipe.parse::<Recipe>().unwrap().to_file().unwrap();
    Problem::from_json(str::from_utf8(&file).unwrap()).unwrap()
}

fn solve(Problem { tiles, region }: &Problem) -> Option<Tiling> {
    let Answer::Sat(tiling) = reference::solve(tiles, region, Deadline::NEVER).answer else { return None };
    verify(tiles, region, &tiling).unwrap();
    Some(tiling)
}

#[test]
fn counts_are_the_published_ones() {
    for (recipe, expected) in [
        // Kasteleyn (1961).
        ("pack:domino 4 0", 36),
        ("pack:1x2+domino 6 0", 6728),
        ("pack-torus:domino 4 0", 272),
        // Monomers and dimers on a 3×3 grid.
        ("pack:1x1+domino 3 0", 131),
        // Walkup (1965): T-tetrominoes need both sides divisible by 4.
        ("pack:T4 4 0", 2),
        ("pack:T4 4x6 0", 0),
        // De Bruijn (1969): a bar must divide a side.
        ("pack:1x4 6 0", 0),
        ("mutilated 6 0", 0),
        // 2 to the power n(n + 1) / 2.
        ("aztec 8 0", 1024),
        // Alternating sign matrices.
        ("ice 5 0", 429),
        ("ice 4x5 0", 0),
        // MacMahon's boxes 2×2×2, 3×3×3 and 2×3×4.
        ("lozenges:2 4 0", 20),
        ("lozenges:3 6 0", 980),
        ("lozenges:2 5x6 0", 490),
        ("parity 4x3 0", 0),
        // With all tiles there is a tiling for each colouring of the corners, or of the edges.
        ("corners:16,2 2 0", 1 << 9),
        ("random-set:16,2 2 0", 1 << 12),
        ("random-torus:16,2 2 0", 1 << 8),
        ("many-colors:7 3 0", 7),
        ("free:jeandel-rao 3x4 0", 908),
        ("torus:kari 3 0", 0),
        // Two rooms of 2×2, apart and then joined into the rectangle 6×2.
        ("rooms:0,0 6x2 0", 4),
        ("rooms:2,0 6x2 0", 13),
        // The L-tromino is a rep-tile of order 4 in one way, and the T-tetromino is none.
        ("rep-tile:L3 2 0", 1),
        ("rep-tile:T4 2 0", 0),
        // Menger (1927).
        ("bottleneck:1,2 4x4 0", 0),
        ("bottleneck:3,3 3x2 0", 1),
    ] {
        assert_eq!(brute_force_count(&generate(recipe), u64::MAX), expected, "{recipe}");
    }
}

#[test]
fn pieces_have_their_numbers_of_orientations() {
    // There are 19 fixed tetrominoes and 63 fixed pentominoes.
    assert_eq!(generate("pack:1x4+2x2+L4+S4+T4 1 0").tiles.len(), 4 * 19);
    assert_eq!(generate("pack:1x5+F5+L5+N5+P5+T5+U5+V5+W5+X5+Y5+Z5 1 0").tiles.len(), 5 * 63);
}

#[test]
fn hidden_solutions_exist_and_differ_by_seed() {
    for family in [
        "planted-tiles:3,3 4x7",
        "edge-matching:5 4x3",
        "numberlink:3 5",
        "numberlink:9 3",
        "automaton:30 9x4",
        "automaton:110 8x3",
        "network:4 12x5",
    ] {
        let problems: Vec<Problem> = (0..12).map(|seed| generate(&format!("{family} {seed}"))).collect();
        assert!(problems.iter().all(|problem| solve(problem).is_some()), "{family}");
        assert!(problems.iter().any(|problem| *problem != problems[0]), "{family}");
    }
}

#[test]
fn rule_90_reaches_just_the_even_rows_of_an_odd_ring() {
    let mut met = [0, 0];
    for seed in 0..16 {
        let problem = generate(&format!("eden:90 7x3 {seed}"));
        let ones = problem
            .region
            .colored_sides()
            .filter(|side| problem.tiles.color_name(side.3) == Some("1"))
            .count();
        assert_eq!(solve(&problem).is_some(), ones % 2 == 0, "seed {seed}");
        met[ones % 2] += 1;
    }
    assert!(!met.contains(&0));
}

#[test]
fn the_multiplier_factors_products_and_no_prime() {
    for seed in 0..8 {
        let problem = generate(&format!("factoring 9x4 {seed}"));
        let tiling = solve(&problem).unwrap();
        let bit = |x, y, side, place: u32| {
            let color = problem.tiles.color_at(tiling.get(x, y).unwrap(), side);
            problem.tiles.color_name(color).unwrap().parse::<u32>().unwrap() >> place & 1
        };
        let first: u32 = (0..9).map(|x| bit(x, 0, Side::North, 1) << x).sum();
        let second: u32 = (0..4).map(|y| bit(0, y, Side::West, 0) << y).sum();
        let product: u32 = (0..9).map(|x| bit(x, 3, Side::South, 0) << x).sum();
        assert!(first * second == product && product >= 128, "{first} × {second} and {product}");
        for size in ["4x2", "5x2", "6x3", "9x4"] {
            assert_eq!(solve(&generate(&format!("prime {size} {seed}"))), None);
        }
    }
}

#[test]
fn crossings_lose_nothing_and_comparators_sort() {
    let mut mixed = 0;
    for seed in 0..8 {
        assert_eq!(brute_force_count(&generate(&format!("network:0 4x3 {seed}")), u64::MAX), 1);
        let problem = generate(&format!("network:3 3x2 {seed}"));
        let tiling = solve(&problem).unwrap();
        let bits = |x, side| {
            [0, 1].map(|y| problem.tiles.color_name(problem.tiles.color_at(tiling.get(x, y).unwrap(), side)))
        };
        let (mut input, output) = (bits(0, Side::West), bits(2, Side::East));
        input.sort();
        assert_eq!(input, output);
        let is_mixed = u64::from(output[0] != output[1]);
        assert_eq!(brute_force_count(&problem, u64::MAX), 1 + is_mixed);
        mixed += is_mixed;
    }
    assert!(mixed > 0);
}

#[test]
fn rooms_have_as_many_black_cells_as_white_but_not_each_of_them() {
    let region = generate("rooms:2,2 30x14 5").region;
    let surplus = |columns: std::ops::Range<u32>| -> i32 {
        let cells = region.cells().filter(|(x, _)| columns.contains(x));
        cells.map(|(x, y)| if (x + y) % 2 == 0 { 1 } else { -1 }).sum()
    };
    assert_eq!([surplus(0..14), surplus(14..16), surplus(16..30)], [-2, 0, 2]);
    assert_eq!(region.cells().filter(|&(x, _)| x == 14).count(), 2);
}

#[test]
fn a_learned_set_weighs_its_windows_and_covers_larger_maps() {
    for theme in ["coast", "dungeon", "town"] {
        let [problem, other] = [1, 2].map(|seed| generate(&format!("game:{theme},18 19x21 {seed}")));
        assert_ne!(problem.tiles, other.tiles);
        assert_eq!(problem.tiles.weights().unwrap().iter().sum::<f64>(), 18.0 * 18.0);
        assert_eq!(problem.region.pins().len(), 2 * (19 + 21) - 4);
        assert!(crate::tiling_of(&problem).is_some(), "{theme}");
    }
}

/// The corpus manifest pins the other families.
#[test]
fn families_outside_the_corpus_keep_their_bytes() {
    for (recipe, start_of_hash) in [
        ("game:coast,24 6x5 1", "4fb3ca34df8562cb"),
        ("game:dungeon,24 6x5 1", "f3d849931b744eb8"),
        ("game:town,24 6x5 1", "5afbee3989272e61"),
        ("rooms:3,2 30x14 1", "64efdfddf3210ad0"),
        ("bottleneck:2,3 9x6 1", "88db1865bd30da5b"),
        ("rep-tile:P5 3x2 0", "9ff4b30ff5440eab"),
    ] {
        let file = recipe.parse::<Recipe>().unwrap().to_file().unwrap();
        assert_eq!(crate::hex(&Sha256::digest(file)[..8]), start_of_hash, "{recipe}");
    }
}

#[test]
fn holes_and_pins_are_as_many_as_asked() {
    let region = generate("holed:domino,12 14x17 1").region;
    assert_eq!(region.holes().iter().filter(|hole| (hole.x + hole.y) % 2 == 0).count(), 6);
    assert_eq!((region.holes().len(), region.colored_sides().count()), (12, 2 * (14 + 17) + 4 * 12));
    let [few, more] = [5, 9].map(|pins| generate(&format!("pinned:kari,{pins} 900 1")).region);
    assert_eq!((&more.pins()[..5], more.pins().len(), few.pins()[0].tiles.len()), (few.pins(), 9, 7));
}

#[test]
fn every_small_size_gives_a_problem_or_a_message() {
    for family in FAMILIES {
        let values = [
            ("PIECES", "L3"),
            ("PIECE", "L3"),
            ("THEME", "town"),
            ("SAMPLE", "16"),
            ("DOOR,HOLES", "1,0"),
            ("GAP", "1"),
            ("SET", "kari"),
            ("RULE", "30"),
            ("COLORS", "2"),
        ];
        let named =
            values.iter().fold(family.usage.to_owned(), |usage, (name, value)| usage.replace(name, value));
        let named = ["HOLES", "PATHS", "WIRES", "TILES", "EXTRA", "PINS", "COMPARATORS"]
            .iter()
            .fold(named, |named, name| named.replace(name, "1"));
        let sizes = (0..8).flat_map(|width| (0..8).map(move |height| format!("{width}x{height}")));
        let made =
            sizes.filter(|size| format!("{named} {size} 0").parse::<Recipe>().unwrap().problem().is_ok());
        assert!(made.count() >= 3, "{named}");
    }
}

#[test]
fn mistakes_name_their_cause() {
    for (recipe, message) in [
        ("pack:T4 8", "expected a family, a size and a seed"),
        ("ice 8y3 0", "expected a size"),
        ("ice 10000001x1 0", "the limit of 10000000"),
        ("ice 50000 0", "the limit of 2000000000"),
        ("snow 8 0", "they are pack, "),
        ("holed:L3 8 0", "write the family as holed:PIECES,HOLES"),
        ("pack:Q7 8 0", "PIECES must be domino, L3"),
        ("pack:99999x99999 8 0", "PIECES must be"),
        ("random-set:17,2 8 0", "TILES must be a whole number from 1 to 16"),
        ("aztec 7 0", "the size must be a square with an even side"),
        ("aztec 20000 0", "the size must be at most 100000000 positions"),
        ("free:penrose 8 0", "no built-in tile set"),
    ] {
        assert_mentions(recipe.parse().and_then(|recipe: Recipe| recipe.problem()).unwrap_err(), message);
    }
}

#[test]
fn the_docs_list_every_family() {
    let page = std::fs::read_to_string(in_package("docs/families.md")).unwrap();
    FAMILIES.iter().for_each(|family| assert_mentions(&page, &format!("| `{}` |", family.usage)));
}
