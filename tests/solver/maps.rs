//! Maps for games, and the direction of seeded tilings.

use wangbench::solver::{Method, Options};
use wangbench::wang::Side;

use crate::common::seeds;
use crate::judge::{Judge, alone};
use crate::problems::made;

#[test]
fn wave_function_collapse_makes_learned_maps() {
    let mut judge = Judge::default();
    for seed in seeds(3) {
        let problem =
            made(&format!("game:{},20 40x30 {seed}", ["coast", "dungeon", "town"][seed as usize % 3]));
        let options = Options { seed: Some(seed).filter(|&seed| seed > 0), ..alone("lns-collapse", 1 << 30) };
        judge.solve(&problem, true, seed, options);
    }
    judge.assert_answered(&[Method::Lns], true, 3);
}

/// A quarter turn maps the Aztec diamond to itself, so nothing in the rules prefers one way for a domino to lie. Yet laid
/// row by row, nine in ten are upright.
#[test]
fn seeded_dominoes_lie_both_ways_about_equally_often() {
    let problem = made("aztec 24 0");
    let cells: Vec<_> = problem.region.cells().collect();
    let upright_share = |seed| {
        let options = Options { seed: Some(seed), ..Options::default() };
        let tiling = Judge::default().solve(&problem, true, seed, options).unwrap();
        let color = |(x, y), side| problem.tiles.color_at(tiling.get(x, y).unwrap(), side);
        let outline = color(cells[0], Side::North);
        let upright = cells.iter().filter(|&&cell| color(cell, Side::South) != outline).count();
        2.0 * upright as f64 / cells.len() as f64
    };
    let mean = (0..8).map(upright_share).sum::<f64>() / 8.0;
    assert!((0.37..0.63).contains(&mean), "{mean} of the dominoes are upright");
}
