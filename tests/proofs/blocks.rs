//! The rule for blocks, with proofs that come from a search of the recoded problem.

use std::collections::{BTreeSet, HashMap};

use rand::RngExt;
use wangbench::check::proof::{Refusal, TooLarge, check_within};
use wangbench::proof::DratError;
use wangbench::solver::Proof;
use wangbench::wang::{Color, Problem, Region, Side, Tile, TileId, TileSet};

use crate::common::{brute_force_tilings, seeds};
use crate::cores::core_of;
use crate::drat::drat;
use crate::prover::{Literal, Step, written};
use crate::second::{both_accept, failing_line};
use crate::support::*;

/// The tile at each position of a block, by its offset.
type Pattern = std::collections::BTreeMap<(i32, i32), Tile>;

const STEPS: [(i32, i32); 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// A problem whose cells are blocks, each pinned to the tiles that stand for its patterns.
pub struct Recoded {
    size: [u32; 2],
    reach: u32,
    words: [Vec<Vec<Option<Color>>>; 2],
    /// `None` if it is too large to search.
    blocks: Option<Problem>,
}

/// The rule's patterns for the block with this corner and size, before pins and colours.
fn patterns(
    Problem { tiles, region }: &Problem,
    (x, y): (u32, u32),
    (width, height): (u32, u32),
    reach: u32,
) -> Option<Vec<Pattern>> {
    let positions = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let holes = positions.filter(|&(dx, dy)| !region.contains(x + dx, y + dy));
    let outline =
        holes.fold(Region::builder(width, height), |builder, (x, y)| builder.hole(x, y)).build().unwrap();
    let tilings = brute_force_tilings(&Problem { tiles: tiles.clone(), region: outline.clone() }, 150);
    let pattern = |tiling: &wangbench::wang::Tiling| {
        let at = |(x, y)| ((x as i32, y as i32), tiles.tiles()[usize::from(tiling.get(x, y).unwrap())]);
        outline.cells().map(at).collect()
    };
    let mut left: Vec<Pattern> = (tilings.len() < 150).then(|| tilings.iter().map(pattern).collect())?;
    let room = [y, region.width() - x - width, region.height() - y - height, x].map(|lines| lines.min(reach));
    let is_solid = (y - room[0]..y + height + room[2])
        .all(|y| (x - room[3]..x + width + room[1]).all(|x| region.contains(x, y)));
    for distance in (0..reach).rev().filter(|_| is_solid) {
        let before = left.clone();
        let goes_on = |pattern: &Pattern, (dx, dy): (i32, i32)| {
            let agrees = |other: &Pattern| {
                other
                    .iter()
                    .all(|(&(x, y), tile)| pattern.get(&(x + dx, y + dy)).is_none_or(|own| own == tile))
            };
            before.iter().any(agrees)
        };
        left.retain(|pattern| (0..4).all(|side| room[side] <= distance || goes_on(pattern, STEPS[side])));
    }
    Some(left)
}

impl Recoded {
    pub fn new(problem: &Problem, size: [u32; 2], reach: u32) -> Self {
        let mut recoded = Self { size, reach, words: Default::default(), blocks: None };
        recoded.blocks = recoded.recode(problem);
        recoded
    }

    fn recode(&mut self, problem: &Problem) -> Option<Problem> {
        let (region, size) = (&problem.region, self.size);
        let (columns, rows) = (region.width().div_ceil(size[0]), region.height().div_ceil(size[1]));
        let allowed: HashMap<_, _> =
            region.cells().map(|(x, y)| ((x, y), allowed_tiles(problem, x, y))).collect();
        let (mut builder, mut tuples) = (Region::builder(columns, rows).wrap(region.wrap()), Vec::new());
        for (column, row) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
            let (x, y) = (column * size[0], row * size[1]);
            let (width, height) = (size[0].min(region.width() - x), size[1].min(region.height() - y));
            let mut table = BTreeSet::new();
            for pattern in patterns(problem, (x, y), (width, height), self.reach)? {
                if pattern
                    .iter()
                    .all(|(&(dx, dy), tile)| allowed[&(x + dx as u32, y + dy as u32)].contains(tile))
                {
                    table.insert(Side::ALL.map(|side| {
                        let color = |at: u32| {
                            let (dx, dy) =
                                [(at, 0), (width - 1, at), (at, height - 1), (0, at)][side as usize];
                            let tile = pattern.get(&(dx as i32, dy as i32))?;
                            region.neighbor(x + dx, y + dy, side).map(|_| tile[side as usize])
                        };
                        self.number(
                            side,
                            (0..if side.is_horizontal() { width } else { height }).map(color).collect(),
                        )
                    }));
                }
            }
            builder =
                builder.pin(column, row, tuples.len() as TileId..(tuples.len() + table.len()) as TileId);
            tuples.extend(table);
        }
        let tiles =
            TileSet::from_numbered(tuples).ok().filter(|tiles| (1..100).contains(&tiles.color_count()))?;
        Some(Problem { tiles, region: builder.build().unwrap() })
    }

    fn number(&mut self, side: Side, word: Vec<Option<Color>>) -> Color {
        let words = &mut self.words[side as usize % 2];
        if !words.contains(&word) {
            words.push(word.clone());
        }
        words.iter().position(|known| *known == word).unwrap() as Color
    }

    fn written(&self, mut proof: Proof, steps: &[Step]) -> Proof {
        proof.oblong_blocks(self.size, self.reach);
        for (side, words) in [Side::South, Side::West].into_iter().zip(&self.words) {
            words.iter().for_each(|word| proof.word(side, word));
        }
        written(proof, steps, self.blocks.as_ref().unwrap().tiles.color_count(), 1)
    }

    pub fn proof(&self, start: Proof, seed: u64) -> Option<Proof> {
        Some(self.written(start, &searched(self.blocks.as_ref()?, seed)))
    }
}

/// A few random tiles on a box of up to 6 × 6, where many patterns cannot go on.
fn sparse_problem(seed: u64) -> Problem {
    let mut rng = rng(seed);
    let tiles =
        (0..rng.random_range(4..8)).map(|_| [0; 4].map(|_| rng.random_range(0..3))).collect::<Vec<_>>();
    let (width, height) = (rng.random_range(3..=6), rng.random_range(3..=6));
    let builder = Region::builder(width, height);
    let (x, y) = (rng.random_range(0..width), rng.random_range(0..height));
    let builder = if seed.is_multiple_of(3) { builder.hole(x, y) } else { builder.pin(x, y, [0, 1]) };
    Problem { tiles: TileSet::new(tiles).unwrap(), region: builder.build().unwrap() }
}

fn recoded_problems(quick: u64) -> impl Iterator<Item = (u64, Problem, Recoded)> {
    let recoded = seeds(quick).map(|seed| {
        let mut rng = rng(!seed);
        let problem = if rng.random_bool(0.5) { small_problem(seed) } else { sparse_problem(seed) };
        let recoded = Recoded::new(
            &problem,
            [[1, 1], [2, 2], [2, 2], [3, 3], [2, 1], [1, 3], [3, 2]][seed as usize % 7],
            rng.random_range(0..4),
        );
        (seed, problem, recoded)
    });
    recoded.filter(|(.., recoded)| recoded.blocks.is_some())
}

#[test]
fn a_search_of_the_blocks_is_accepted_exactly_if_there_is_no_tiling() {
    let mut verdicts = [0, 0];
    for (seed, problem, recoded) in recoded_problems(1000) {
        let is_accepted = is_valid(&problem, &recoded.proof(Proof::new(), seed).unwrap());
        assert_eq!(is_accepted, !has_tiling(&problem), "seed {seed}");
        verdicts[usize::from(is_accepted)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 150), "{verdicts:?}");
}

/// The claim that a side of a block does not have one word holds or fails with a single pattern.
#[test]
fn each_block_holds_the_patterns_that_the_rule_says() {
    let mut verdicts = [0, 0];
    for (seed, problem, recoded) in recoded_problems(300) {
        let (blocks, mut rng) = (recoded.blocks.as_ref().unwrap(), rng(seed));
        let all = (1 << blocks.tiles.color_count()) - 1;
        let header = 2 + recoded.words.iter().map(Vec::len).sum::<usize>();
        let mut pins = blocks.region.pins().iter().filter(|pin| !pin.tiles.is_empty()).cycle();
        for pin in pins.by_ref().step_by(5).take(4) {
            let (side, tile) =
                (Side::ALL[rng.random_range(0..4)], pin.tiles[rng.random_range(0..pin.tiles.len())]);
            let colors = all ^ 1 << blocks.tiles.color_at(tile, side);
            let steps = [Step::Clause(vec![Literal { x: pin.x, y: pin.y, side, colors }])];
            let line = failing_line(&problem, recoded.written(Proof::new(), &steps).as_bytes());
            verdicts[usize::from(line == Some(header as u64 + 1))] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 100), "{verdicts:?}");
}

#[test]
fn a_wrong_dictionary_or_reach_refutes_nothing_that_has_a_tiling() {
    let mut tileable = 0;
    for (seed, problem, mut recoded) in recoded_problems(600).filter(|(_, problem, _)| !has_tiling(problem)) {
        let (mut rng, steps) = (rng(seed), searched(recoded.blocks.as_ref().unwrap(), seed));
        let neighbor = near_neighbor(&problem, &mut rng);
        if has_tiling(&neighbor) {
            for round in 0..4 {
                assert!(!both_accept(&neighbor, &recoded.written(Proof::new(), &steps)), "seed {seed}");
                let words = &mut recoded.words[round % 2];
                words.truncate(rng.random_range(0..=words.len()));
                words.extend(words.first().cloned());
                recoded.reach = [5, u32::MAX][round % 2];
            }
            tileable += 1;
        }
    }
    assert!(tileable > 30, "{tileable}");
}

#[test]
fn a_proof_on_blocks_has_a_core() {
    let (mut cores, mut smaller) = (0, 0);
    for (seed, problem, recoded) in recoded_problems(150).filter(|(_, problem, _)| !has_tiling(problem)) {
        let core = core_of(&problem, &recoded.proof(Proof::new(), seed).unwrap());
        assert!(!has_tiling(&core), "seed {seed}");
        cores += 1;
        smaller += u32::from(core.region.active_cells() < problem.region.active_cells());
    }
    assert!(cores > 30 && smaller > 5, "{cores}, {smaller}");
}

#[test]
fn blocks_are_cut_from_the_corner_of_the_window() {
    let problem = closed_rectangle(dominoes(), 3, 3);
    let region = Region::builder(5, 4).hole(4, 3).build().unwrap().into_builder();
    let region = problem
        .region
        .colored_sides()
        .fold(region, |builder, (x, y, side, color)| builder.edge(x + 1, y + 1, side, color));
    let (moved, mut start) = (Problem { tiles: dominoes(), region: region.build().unwrap() }, Proof::new());
    start.window(1, 1, 3, 3);
    let proof = Recoded::new(&problem, [2, 2], 1).proof(start, 0).unwrap();
    assert!(both_accept(&moved, &proof));
    assert_eq!(core_of(&moved, &proof).region.active_cells(), 9);
    assert!(matches!(drat(&moved, &proof), Err(DratError::OtherRule)));
}

#[test]
fn a_block_with_too_many_patterns_is_refused() {
    let Problem { tiles, region } = closed_rectangle(odd_tiles(), 32, 32);
    let refusal =
        check_within(&tiles, &region, "wang-proof 1\nblocks 32 0\nend".as_bytes(), 1 << 20).unwrap_err();
    assert!(matches!(refusal, Refusal::TooLarge(TooLarge::Memory(_))), "{refusal}");
}

#[test]
fn both_checkers_read_a_repeated_word_and_a_missing_one_alike() {
    let mut verdicts = [0, 0];
    for (seed, problem, mut recoded) in recoded_problems(800).filter(|(_, problem, _)| !has_tiling(problem)) {
        let steps = searched(recoded.blocks.as_ref().unwrap(), seed);
        if steps.is_empty() {
            continue;
        }
        let words = &mut recoded.words[seed as usize % 2];
        words.pop();
        words.extend(words.first().cloned());
        verdicts[usize::from(both_accept(&problem, &recoded.written(Proof::new(), &steps)))] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 0), "{verdicts:?}");
}
