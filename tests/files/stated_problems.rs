//! Borders, boards, pieces and forbidden patterns, against brute force that knows nothing of tiles.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use wangbench::count::count_with;
use wangbench::families::Recipe;
use wangbench::solver::{Memory, Options, OutOfMemory};
use wangbench::wang::{Problem, Region, Side, TileId, Tiling};

use crate::common::{brute_force_tilings, seeds};
use crate::problem_files::rewritten;
use crate::{assert_mentions, tiling_of};

pub fn read(file: &Value) -> Result<Problem, String> {
    Problem::from_json(&file.to_string()).map_err(|error| error.to_string())
}

fn count(file: &Value) -> String {
    let Problem { tiles, region } = read(file).unwrap();
    count_with(&tiles, &region, None, &Options::default(), |_| {}).unwrap().to_string()
}

fn restated(problem: &Problem) -> Problem {
    let mut text = Vec::new();
    problem.write_stated_json("", &mut text).unwrap();
    Problem::from_json(str::from_utf8(&text).unwrap()).unwrap()
}

type Cell = (i32, i32);

/// A small board with holes and wraps.
struct Board {
    width: i32,
    height: i32,
    wrap: Option<&'static str>,
    cells: Vec<Cell>,
}

impl Board {
    fn random(rng: &mut ChaCha8Rng, most_positions: i32) -> Self {
        let width = rng.random_range(1..=4);
        let height = rng.random_range(1..=(most_positions / width).min(4));
        let hole_rate = *[0.0, 0.1, 0.3].choose(rng).unwrap();
        let positions = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let cells = positions.filter(|_| !rng.random_bool(hole_rate)).collect();
        Self {
            width,
            height,
            cells,
            wrap: *[None, None, Some("x"), Some("y"), Some("xy")].choose(rng).unwrap(),
        }
    }

    fn rows(&self, mark: impl Fn(Option<usize>) -> char) -> Vec<String> {
        (0..self.height).map(|y| (0..self.width).map(|x| mark(self.index((x, y)))).collect()).collect()
    }

    fn file(&self, mut keys: Value) -> Value {
        keys["board"] = json!(self.rows(|cell| if cell.is_some() { '#' } else { '.' }));
        keys["wrap"] = json!(self.wrap);
        keys
    }

    /// The number of the cell at a position, which may lie beyond a seam.
    fn index(&self, (x, y): Cell) -> Option<usize> {
        let along =
            |at: i32, len, axis| if self.wrap.unwrap_or("").contains(axis) { at.rem_euclid(len) } else { at };
        self.cells.iter().position(|&cell| cell == (along(x, self.width, 'x'), along(y, self.height, 'y')))
    }

    fn tiles(&self, tiling: &Tiling) -> impl Iterator<Item = TileId> {
        self.cells.iter().map(|&(x, y)| tiling.get(x as u32, y as u32).unwrap())
    }
}

#[test]
fn counts_are_the_published_ones() {
    let mut less_a_corner = vec!["########"; 8];
    less_a_corner[0] = ".#######";
    for (file, expected) in [
        (json!({"pieces": ["L3"], "board": less_a_corner}), "30355"),
        (json!({"pieces": ["F5"], "board": [" ##", "##", " #"]}), "1"),
        // OEIS A006506, A063443 and A078099 (times 3).
        (
            json!({"symbols": ".o", "forbidden": ["oo", "o/o"], "width": 10, "height": 10}),
            "2030049051145980050",
        ),
        (
            json!({"symbols": ".K", "forbidden": ["KK", "K/K", "K?/?K", "?K/K?"], "width": 5, "height": 5}),
            "6427",
        ),
        (json!({"symbols": "rgb", "forbidden": THREE_COLORS, "width": 4, "height": 4}), "7812"),
    ] {
        assert_eq!(count(&file), expected, "{file}");
    }
}

const THREE_COLORS: [&str; 6] = ["rr", "gg", "bb", "r/r", "g/g", "b/b"];

/// The sets of cells that a piece can lie on, once for each orientation and position.
fn placements(board: &Board, drawing: &str, turns: bool, flips: bool) -> Vec<u32> {
    let rows = (0..).zip(drawing.split('/'));
    let cells: Vec<Cell> =
        rows.flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| (x as i32, y))).collect();
    let mut images = BTreeSet::new();
    for (cosine, sine) in [(1, 0), (0, 1), (-1, 0), (0, -1)].into_iter().take(if turns { 4 } else { 1 }) {
        for mirror in [1, -1].into_iter().take(if flips { 2 } else { 1 }) {
            let moved = |&(x, y): &Cell| (mirror * (cosine * x - sine * y), sine * x + cosine * y);
            let image: BTreeSet<Cell> = cells.iter().map(moved).collect();
            let &(left, top) = image.first().unwrap();
            images.insert(Vec::from_iter(image.iter().map(|(x, y)| (x - left, y - top))));
        }
    }
    let laid = |image: &Vec<Cell>, (x, y): Cell| {
        let mask =
            image.iter().try_fold(0_u32, |mask, (dx, dy)| Some(mask | 1 << board.index((x + dx, y + dy))?));
        mask.filter(|mask| mask.count_ones() as usize == image.len())
    };
    images.iter().flat_map(|image| board.cells.iter().filter_map(|&cell| laid(image, cell))).collect()
}

/// For each exact cover of `open`, how often it uses each piece.
fn covers(open: u32, placements: &[Vec<u32>], used: &mut Vec<usize>, found: &mut Vec<Vec<usize>>) {
    if open == 0 {
        return found.push(used.clone());
    }
    for (piece, masks) in placements.iter().enumerate() {
        for mask in masks.iter().filter(|&mask| mask & !open == 0 && mask >> open.trailing_zeros() & 1 == 1) {
            used[piece] += 1;
            covers(open & !mask, placements, used, found);
            used[piece] -= 1;
        }
    }
}

#[test]
fn pieces_have_one_tiling_for_each_cover_and_one_anchor_for_each_copy() {
    let mut coverable = 0;
    for seed in seeds(300) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let board = Board::random(&mut rng, 12);
        let (mut pieces, mut masks) = (Vec::new(), Vec::new());
        for _ in 0..rng.random_range(1..=3) {
            let drawing = *["#", "##", "##", "###", "##/#", "##/##", "###/#", ".##/##", "#.#/###"]
                .choose(&mut rng)
                .unwrap();
            let [turns, flips] = [(); 2].map(|()| rng.random_bool(0.6));
            pieces.push(json!({"shape": drawing, "turns": turns, "flips": flips}));
            masks.push(placements(&board, drawing, turns, flips));
        }
        let mut expected = Vec::new();
        covers((1 << board.cells.len()) - 1, &masks, &mut vec![0; masks.len()], &mut expected);
        if expected.len() > 2000 {
            continue;
        }
        let weights = &[2.0_f64, 3.0, 5.0][..masks.len()];
        let file = board.file(json!({"pieces": pieces, "weights": weights}));
        let problem = read(&file).unwrap();
        let translation = problem.tiles.translation().unwrap();
        let copies_in = |tiling: &Tiling| {
            let is_anchor = |piece, tile| translation.anchors_of(piece).any(|anchor| anchor == tile);
            let copies = |piece| board.tiles(tiling).filter(|&tile| is_anchor(piece, tile)).count();
            let copies: Vec<usize> = (0..masks.len()).map(copies).collect();
            let weight: f64 =
                board.tiles(tiling).map(|tile| problem.tiles.weights().unwrap()[usize::from(tile)]).product();
            assert_eq!(
                weight,
                weights.iter().zip(&copies).map(|(weight, &n)| weight.powi(n as i32)).product::<f64>()
            );
            copies
        };
        let mut found: Vec<_> =
            brute_force_tilings(&rewritten(&problem), u64::MAX).iter().map(copies_in).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{file}");
        assert_eq!(restated(&problem), problem);
        coverable += usize::from(!found.is_empty());
    }
    assert!(coverable > 80, "{coverable}");
}

fn occurs(pattern: &str, board: &Board, picture: &[char]) -> bool {
    board.cells.iter().any(|&(left, top)| {
        (top..).zip(pattern.split('/')).all(|(y, row)| {
            let matches =
                |(x, mark)| board.index((x, y)).is_some_and(|cell| mark == '?' || mark == picture[cell]);
            (left..).zip(row.chars()).all(matches)
        })
    })
}

#[test]
fn symbols_have_one_tiling_for_each_picture() {
    let mut constrained = 0;
    for seed in seeds(300) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let symbols = &['.', '"', 'é'][..rng.random_range(2..=3)];
        let board = Board::random(&mut rng, if symbols.len() == 2 { 9 } else { 6 });
        let marks = [symbols, &['?']].concat();
        let mut pattern = || {
            let (width, height) = (rng.random_range(1..=3), rng.random_range(1..=3));
            let mut row = |_| (0..width).map(|_| marks.choose(&mut rng).unwrap()).collect::<String>();
            (0..height).map(&mut row).collect::<Vec<_>>().join("/")
        };
        let forbidden: Vec<String> = (0..1 + seed % 4).map(|_| pattern()).collect();
        let mut open_or_given =
            |_| if rng.random_bool(0.1) { *symbols.choose(&mut rng).unwrap() } else { '?' };
        let given: Vec<char> = board.cells.iter().map(&mut open_or_given).collect();

        let pictures = symbols.len().pow(board.cells.len() as u32);
        let digit =
            |number: usize, place: usize| symbols[number / symbols.len().pow(place as u32) % symbols.len()];
        let mut expected: Vec<Vec<char>> = (0..pictures)
            .map(|number| (0..board.cells.len()).map(|place| digit(number, place)).collect::<Vec<_>>())
            .filter(|picture| {
                picture.iter().zip(&given).all(|(symbol, given)| [*symbol, '?'].contains(given))
            })
            .filter(|picture| !forbidden.iter().any(|pattern| occurs(pattern, &board, picture)))
            .collect();

        let given = board.rows(|cell| cell.map_or(' ', |cell| given[cell]));
        let file = board
            .file(json!({"symbols": String::from_iter(symbols), "forbidden": forbidden, "given": given}));
        let problem = read(&file).unwrap();
        let symbol = |tile| problem.tiles.translation().unwrap().symbol_of(tile).unwrap();
        let tilings = brute_force_tilings(&rewritten(&problem), u64::MAX);
        let mut found: Vec<Vec<char>> =
            tilings.iter().map(|tiling| board.tiles(tiling).map(symbol).collect()).collect();
        found.sort();
        expected.sort();
        assert_eq!(found, expected, "{file}");
        assert_eq!(restated(&problem), problem);
        constrained += usize::from((1..pictures).contains(&found.len()));
    }
    assert!(constrained > 100, "{constrained}");
}

#[test]
fn an_edge_between_cells_has_no_more_colours_than_a_hand_written_one() {
    for (symbols, forbidden, colors) in [
        (".o", &["oo", "o/o"][..], 2),
        (".o", &["oo", "o/o", "oo/..", "o.oo"], 2),
        ("rgb", &THREE_COLORS, 3),
        ("abcd", &[], 1),
    ] {
        let tiles = read(&json!({"symbols": symbols, "forbidden": forbidden, "board": ["#"]})).unwrap().tiles;
        for side in [Side::East, Side::South] {
            let shown: BTreeSet<_> = tiles.tiles().iter().map(|tile| tile[side as usize]).collect();
            assert_eq!(shown.len(), colors, "{forbidden:?}");
        }
    }
}

/// Tilings and proofs refer to the translated tiles, so this fixture must never change.
#[test]
fn the_translation_is_the_stored_one() {
    for line in include_str!("fixtures/translations.jsonl").lines() {
        let [stated, plain]: [Value; 2] = serde_json::from_str(line).unwrap();
        let (stated, plain) = (read(&stated).unwrap(), read(&plain).unwrap());
        assert_eq!(stated.tiles.clone().plain(), plain.tiles, "{line}");
        let sides = |region: &Region| BTreeSet::from_iter(region.colored_sides());
        assert_eq!(
            (sides(&stated.region), stated.region.pins()),
            (sides(&plain.region), plain.region.pins())
        );
    }
}

#[test]
fn a_border_colours_the_outline_wherever_no_other_key_does() {
    for seed in seeds(200) {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let board = Board::random(&mut rng, 16);
        let north: Vec<_> = (0..board.width).map(|_| rng.random_bool(0.3).then_some(1)).collect();
        let (mut edges, mut expected) = (Vec::new(), BTreeSet::new());
        for &(x, y) in &board.cells {
            for (side, (dx, dy)) in Side::ALL.into_iter().zip([(0, -1), (1, 0), (0, 1), (-1, 0)]) {
                let mut colors = Vec::from_iter(north[x as usize].filter(|_| (y, side) == (0, Side::North)));
                if rng.random_bool(0.1) {
                    edges.push(json!({"x": x, "y": y, "side": side, "color": 2}));
                    colors.push(2);
                }
                if colors.is_empty() && board.index((x + dx, y + dy)).is_none() {
                    colors.push(0);
                }
                expected.extend(colors.into_iter().map(|color| (x as u32, y as u32, side, color)));
            }
        }
        let file = board.file(json!({"tiles": [[0, 1, 2, 3]], "border": 0, "north": north, "edges": edges}));
        let problem = read(&file).unwrap();
        for variant in [rewritten(&problem), restated(&problem), problem] {
            assert_eq!(BTreeSet::from_iter(variant.region.colored_sides()), expected, "{file}");
        }
    }
}

#[test]
fn holes_added_to_a_generated_board_keep_the_pieces_out() {
    let generated = "pack:domino 4 0".parse::<Recipe>().unwrap().to_file().unwrap();
    let mut file: Value = serde_json::from_slice(&generated).unwrap();
    file["holes"] = json!([[0, 0], [3, 3]]);
    assert_eq!(count(&file), "0");
    assert!(!read(&file).unwrap().region.seems_to_lack_outline());
    assert!(!rewritten(&read(&file).unwrap()).region.seems_to_lack_outline());

    // The same file as an earlier release wrote it keeps its meaning.
    file["border"] = Value::Null;
    Side::ALL.iter().for_each(|side| file[side.to_string()] = json!(0));
    assert_ne!(count(&file), "0");
    assert!(read(&file).unwrap().region.seems_to_lack_outline());
}

#[test]
fn placed_pieces_are_whole_and_their_letters_differ_where_they_touch() {
    let torus = "pack-torus:L3 6x4 0".parse::<Recipe>().unwrap().problem().unwrap();
    let holed =
        read(&json!({"pieces": ["L3", "I3"], "board": [".#####", "######", "##.###", "#####"]})).unwrap();
    for problem in [torus, holed] {
        let (region, tiling) = (&problem.region, tiling_of(&problem).unwrap());
        let mut piece_at = BTreeMap::new();
        let number_cells = |cells: &[(u32, u32)]| {
            assert_eq!(cells.len(), 3);
            let number = piece_at.len() / 3;
            piece_at.extend(cells.iter().map(|&cell| (cell, number)));
        };
        problem.for_each_piece(&tiling, number_cells).unwrap();
        assert_eq!(piece_at.len() as u64, region.active_cells());
        let letters = problem.characters(&tiling).unwrap();
        for ((x, y), side) in region.cells().flat_map(|cell| Side::ALL.map(|side| (cell, side))) {
            let Some(other) = region.neighbor(x, y, side) else { continue };
            assert_eq!(
                letters.get(x, y) == letters.get(other.0, other.1),
                piece_at[&(x, y)] == piece_at[&other]
            );
        }
    }
}

#[test]
fn a_shortage_of_memory_at_any_claim_is_a_refusal() {
    let edge = json!({"x": 0, "y": 0, "side": "east", "color": 1});
    let pins = json!([{"x": 1, "y": 0, "tiles": [0, 1]}, {"x": 0, "y": 0, "tiles": [1]}, {"x": 1, "y": 0, "tiles": [1]}]);
    for file in [
        json!({"tiles": "cohen", "board": ["##", "#"], "border": 0, "north": [1, null], "edges": [edge], "pins": pins}),
        json!({"symbols": ".o", "forbidden": ["oo", "o?/?o"], "given": ["o"], "width": 3, "height": 2, "holes": [[1, 1]]}),
    ] {
        let text = file.to_string();
        refuse_each_claim(|memory| Problem::from_json_in(&text, memory));
    }
    refuse_each_claim(|memory| {
        Tiling::read_json_in(&br#"{"width": 1, "height": 2, "rows": [[1], [300]]}"#[..], memory)
    });
    for recipe in
        ["holed:L3,2 9 0", "numberlink:2 5 0", "automaton:30 4 0", "network:1 4 0", "planted-tiles:2,1 3 0"]
    {
        refuse_each_claim(|memory| recipe.parse::<Recipe>().unwrap().problem_in(memory));
    }
}

/// Refuses the first claim of `job`, then the second, and so on until it has no more.
fn refuse_each_claim<T, E: Error + 'static>(job: impl Fn(&Memory) -> Result<T, E>) {
    for claims in 0.. {
        let memory = Memory::refusing_after(claims);
        let Err(error) = job(&memory) else { return assert!(claims > 0 && !memory.has_refused()) };
        assert!(error.source().is_some_and(|cause| cause.is::<OutOfMemory>()), "{error}");
        assert_eq!(memory.claimed(), 0);
    }
}

#[test]
fn mistakes_name_their_place_and_cause() {
    let wide = format!("o{}o", "?".repeat(13));
    let very_wide = format!("o{}o", "?".repeat(60));
    for (mut file, message) in [
        (json!({"pieces": ["L3", "Q9"]}), "pieces[1]: no piece has this name"),
        (json!({"pieces": ["#.#"]}), "pieces[0]: the piece is disconnected"),
        (json!({"pieces": ["#./.#"]}), "disconnected"),
        (json!({"pieces": [""]}), "the piece has no cell"),
        (json!({"pieces": [{"shape": "../.."}]}), "the piece has no cell"),
        (json!({"pieces": ["#x/##"]}), "the drawing has 'x'"),
        (json!({"pieces": [{"shape": "#", "flip": false}]}), "unknown field `flip`"),
        (json!({"pieces": "L3"}), "expected a list of pieces"),
        (json!({"pieces": ["100x90"]}), "need 18000 tiles"),
        (json!({"pieces": ["L3"], "weights": [1, 2]}), "2 weights for 1 piece"),
        (json!({"pieces": ["L3", "T4"], "weights": [1, 0]}), "weights[1]: expected a positive number"),
        (json!({"pieces": ["L3"], "tiles": "kari"}), "`pieces` cannot stand beside `tiles`"),
        (json!({"pieces": ["L3"], "north": 1}), "`north` cannot stand beside `pieces`"),
        (json!({"pieces": ["L3"], "width": 2}), "`width` cannot stand beside `board`"),
        (json!({"pieces": ["L3"], "given": ["a"]}), "`given` needs the key `symbols`"),
        (json!({"pieces": ["L3"], "board": ["##", "#o"]}), "the board has 'o' at (1, 1)"),
        (json!({"pieces": ["L3"], "board": []}), "at least 1"),
        (json!({"symbols": ""}), "one character for each symbol"),
        (json!({"symbols": "a,b,c"}), "',' is there twice"),
        (json!({"symbols": "a?"}), "'?' cannot be a symbol"),
        (json!({"symbols": "e\u{301}a"}), "without combining marks"),
        (json!({"symbols": ["ab"]}), "symbols[0]"),
        (json!({"symbols": "ab", "forbidden": ["ab", "ac"]}), "forbidden[1]: 'c' is not one of the symbols"),
        (json!({"symbols": "ab", "forbidden": ["ab/a"]}), "equally long"),
        (json!({"symbols": "ab", "forbidden": ["ab/"]}), "an empty row"),
        (json!({"symbols": ".o", "forbidden": [wide]}), "need 24576 tiles"),
        (json!({"symbols": ".o", "forbidden": [very_wide]}), "tiles or more"),
        (json!({"symbols": "ab", "given": ["?c"]}), "'c' at (1, 0) is not one of the symbols"),
        (json!({"symbols": "ab", "given": ["??", "?a"]}), "'a' at (1, 1) lies on a hole"),
        (json!({"symbols": "ab", "given": ["???"]}), "(2, 0) is outside the box"),
        (json!({}), "or in its place `pieces` or `symbols`"),
    ] {
        file.as_object_mut().unwrap().entry("board").or_insert(json!(["##", "#."]));
        assert_mentions(read(&file).unwrap_err(), message);
    }
}
