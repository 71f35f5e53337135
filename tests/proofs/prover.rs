//! A random search that writes a clause for each of its nodes, so that the tests have proofs of many shapes.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use wangbench::solver::Proof;
use wangbench::wang::{Color, Problem, Side, Tile};

use crate::support::allowed_tiles;

/// A side of a position has one of the colours whose bits are set.
#[derive(Clone, Copy, Debug)]
pub struct Literal {
    pub x: u32,
    pub y: u32,
    pub side: Side,
    pub colors: u128,
}

#[derive(Clone, Debug)]
pub enum Step {
    Clause(Vec<Literal>),
    Delete(u64),
}

/// A cell's position, edges and tiles.
type Cell = ((u32, u32), [usize; 4], Vec<Tile>);

pub struct Prover<'a> {
    problem: &'a Problem,
    all: u128,
    cells: Vec<Cell>,
}

impl<'a> Prover<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut prover = Self { problem, all: (1 << problem.tiles.color_count()) - 1, cells: Vec::new() };
        for (x, y) in problem.region.cells() {
            let edges = Side::ALL.map(|side| prover.edge(x, y, side));
            prover.cells.push(((x, y), edges, allowed_tiles(problem, x, y)));
        }
        prover
    }

    fn edge(&self, x: u32, y: u32, side: Side) -> usize {
        let region = &self.problem.region;
        let ((x, y), side) = match (side, region.position_across(x, y, side)) {
            (Side::South | Side::East, Some(across)) => (across, side.opposite()),
            _ => ((x, y), side),
        };
        (y * region.width() + x) as usize * 4 + side as usize
    }

    /// Arc consistency. False after a conflict.
    fn propagate(&self, domains: &mut Vec<u128>) -> bool {
        loop {
            let before = domains.clone();
            for (_, edges, tiles) in &self.cells {
                let mut shown = [0; 4];
                for tile in tiles {
                    if (0..4).all(|side| domains[edges[side]] >> tile[side] & 1 == 1) {
                        (0..4).for_each(|side| shown[side] |= 1 << tile[side]);
                    }
                }
                (0..4).for_each(|side| domains[edges[side]] &= shown[side]);
            }
            if domains.contains(&0) || *domains == before {
                return !domains.contains(&0);
            }
        }
    }

    fn unconstrained(&self) -> Vec<u128> {
        vec![self.all; 4 * self.problem.region.positions() as usize]
    }

    /// A clause for each node of a random search tree. If it finds a tiling, the clauses so far.
    pub fn prove(&self, rng: &mut ChaCha8Rng) -> Vec<Step> {
        let mut steps = Vec::new();
        self.refute(self.unconstrained(), &mut Vec::new(), &mut steps, &mut 0, rng);
        steps
    }

    /// The number of the clause that one of `denied` holds.
    fn refute(
        &self,
        mut domains: Vec<u128>,
        denied: &mut Vec<Literal>,
        steps: &mut Vec<Step>,
        stated: &mut u64,
        rng: &mut ChaCha8Rng,
    ) -> Option<u64> {
        let mut branches = Vec::new();
        if self.propagate(&mut domains) {
            let sides = self
                .cells
                .iter()
                .flat_map(|&(at, edges, _)| Side::ALL.map(|side| (at, side, edges[side as usize])));
            let open: Vec<_> = sides.filter(|&(.., edge)| domains[edge].count_ones() > 1).take(6).collect();
            let &((x, y), side, edge) = open.choose(rng)?;
            let splits = |part: &u128| ![0, domains[edge]].contains(&(part & domains[edge]));
            let part = std::iter::repeat_with(|| rng.random::<u128>() & self.all).find(splits).unwrap();
            for colors in [part, self.all & !part] {
                let mut rest = domains.clone();
                rest[edge] &= !colors;
                denied.push(Literal { x, y, side, colors });
                branches.push(self.refute(rest, denied, steps, stated, rng)?);
                denied.pop();
            }
        }
        if !denied.is_empty() {
            steps.push(Step::Clause(denied.clone()));
            steps.extend(branches.into_iter().filter(|_| rng.random_bool(0.7)).map(Step::Delete));
            *stated += 1;
        }
        Some(*stated)
    }
}

/// Writes the steps after the start of a proof, with every colour's number multiplied by `spread`.
pub fn written(mut proof: Proof, steps: &[Step], colors: usize, spread: Color) -> Proof {
    for step in steps {
        match step {
            Step::Delete(number) => proof.delete(*number),
            Step::Clause(literals) => {
                for &Literal { x, y, side, colors: bits } in literals {
                    let those = |bit| (0..colors as Color).filter(move |color| bits >> color & 1 == bit);
                    match (x + y + bits as u32 % 2) % 2 {
                        0 => proof.one_of(x, y, side, those(1).map(|color| color * spread)),
                        _ => proof.none_of(x, y, side, those(0).map(|color| color * spread)),
                    }
                }
                proof.end_clause();
            }
        }
    }
    proof.end()
}
