//! Solving a region that its boundary mostly settles, in time close to that of writing the tiling.
//!
//! One sweep along the region propagates colours from line to line ([`strip`]) and contracts the
//! cells that only hand a choice on ([`wires`]). The search gets the rest ([`residue`]), and a log
//! of what changed from line to line turns its answer into the tiling ([`replay`]).

mod kinds;
mod lists;
mod memo;
mod replay;
mod residue;
mod rules;
mod strip;
mod wires;

use residue::Residue;
pub use rules::Rules;
pub use strip::Strip;

use super::search::{Effort, NodeId, Search};
use super::tile_index::TileIndex;
use super::{Options, conditions, team};
use crate::threads::map_in_parallel;
use crate::wang::tiling::{Cell, with_cells};
use crate::wang::{Answer, Deadline, Region, Tiling};

/// Why a sweep ends early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// Some cell has no tile left.
    Refuted,
    /// Too little contracts for a sweep to pay.
    TooDense,
    OutOfTime,
}

/// How many positions are swept between two looks at the clock.
const POSITIONS_PER_ROUND: usize = 1 << 20;

/// Whether a sweep is likely to pay. It needs something to propagate in most lines, and lines that
/// are many or long enough to repay its tables.
fn is_promising(region: &Region) -> bool {
    let (long, short) = (region.width().max(region.height()), region.width().min(region.height()));
    conditions(region) >= long.into() && (long / 2 >= short || short >= 32)
}

/// The answer, unless too little of the region contracts.
#[inline(never)]
pub fn solve(
    index: &TileIndex<'_>,
    region: &Region,
    options: Options,
    effort: &mut Effort,
) -> Option<Answer> {
    if !(options.always_sweep || is_promising(region)) {
        return None;
    }
    let rules = Rules::new(region).ok()?;
    let strips = match sweep(index, &rules, options) {
        Ok(strips) => strips,
        Err(Stop::Refuted) => return Some(Answer::Unsat),
        Err(Stop::OutOfTime) => return Some(Answer::Unknown),
        Err(Stop::TooDense) => return None,
    };
    let residue = Residue::new(&strips);
    let network = residue.network();
    let nodes = 0..network.nodes.len() as NodeId;
    let tiling = |search: &Search<'_>| {
        let mut tiling = Tiling::zeroed(region.width(), region.height(), rules.layout, index.tiles.len());
        with_cells!(&mut tiling.cells, cells => write(&strips, search, cells));
        tiling
    };
    Some(team::finish(Search::new(network, nodes), options, &|_, _| None, &tiling, effort))
}

/// Strips that cover the region, in the order of the sweep.
fn sweep<'a>(index: &'a TileIndex<'a>, rules: &'a Rules, options: Options) -> Result<Vec<Strip<'a>>, Stop> {
    let (lines, line_len) = (rules.lines as usize, rules.line_len);
    // A later strip first sweeps a square of the one before it, so it should be a few squares long.
    let most_strips = (lines * line_len / options.least_cells_per_strip).min(lines / line_len / 4);
    let strips = options.threads.min(most_strips).max(1);
    let border = |strip: usize| (strip * lines / strips) as u32;
    let mut rivals = [false, true].map(|backward| Some(Strip::new(index, rules, backward)));
    if strips == 1 {
        return Ok(vec![race(&mut rivals, rules.lines, options.deadline)?]);
    }
    let first = race(&mut rivals, rules.line_len as u32, options.deadline)?;
    let backward = first.backward;
    let later = (1..strips).map(|_| Strip::new(index, rules, backward));
    let swept = map_in_parallel(std::iter::once(first).chain(later).enumerate(), |(number, mut strip)| {
        if number > 0 {
            // What nothing is known about soon runs out of the region, and is best forgotten.
            strip.skip_to(border(number) - line_len as u32)?;
            while strip.line < border(number) {
                run(&mut strip, border(number), usize::MAX, options.deadline)?;
            }
            strip.start_afresh();
        }
        race(&mut [Some(strip), None], border(number + 1), options.deadline)
    });
    match swept.into_iter().collect() {
        // The choice of direction was made on a few lines, and later strips know less than one would.
        Err(Stop::TooDense) => sweep(index, rules, Options { threads: 1, ..options }),
        swept => swept,
    }
}

/// The first of two sweeps to reach line `end`, where the one that has left less to search goes
/// on. Tiles often determine their neighbours in one direction only.
fn race<'a>(rivals: &mut [Option<Strip<'a>>; 2], end: u32, deadline: Deadline) -> Result<Strip<'a>, Stop> {
    loop {
        let remainders = rivals.each_ref().map(|rival| rival.as_ref().map_or(usize::MAX, Strip::remainder));
        let leader = usize::from(remainders[1] < remainders[0]);
        let strip = rivals[leader].as_mut().ok_or(Stop::TooDense)?;
        // The ends of a region may be dense, and after them a quarter of the cells.
        let line_len = strip.rules.line_len;
        let allowance = 256 + 8 * line_len + (strip.line - strip.first_line) as usize * line_len / 4;
        let outcome = if remainders[leader] > allowance {
            Err(Stop::TooDense)
        } else {
            run(strip, end, allowance.min(remainders[1 - leader]), deadline)
        };
        match outcome {
            Ok(()) if strip.line < end => {}
            Ok(()) => return rivals[leader].take().ok_or(Stop::TooDense),
            Err(Stop::TooDense) => rivals[leader] = None,
            Err(stop) => return Err(stop),
        }
    }
}

/// Sweeps a round of lines before `end`, or fewer if the remainder passes `most`.
#[inline(never)]
fn run(strip: &mut Strip<'_>, end: u32, most: usize, deadline: Deadline) -> Result<(), Stop> {
    if deadline.has_passed() {
        return Err(Stop::OutOfTime);
    }
    let round_end = end.min(strip.line + (POSITIONS_PER_ROUND / strip.rules.line_len) as u32);
    while strip.line < round_end && strip.remainder() <= most {
        strip.advance(end)?;
    }
    if strip.line >= round_end {
        strip.reserve_log(end);
    }
    Ok(())
}

fn write<T: Cell>(strips: &[Strip<'_>], search: &Search<'_>, mut cells: &mut [T]) {
    let mut next_node = 0;
    let parts = strips.iter().map(|strip| {
        let len = (strip.line - strip.first_line) as usize * strip.rules.line_len;
        let part = if strip.backward {
            cells.split_off_mut(cells.len() - len..)
        } else {
            cells.split_off_mut(..len)
        };
        let first_node = next_node;
        next_node += (strip.entries.len() + strip.nodes.len()) as NodeId;
        (strip, first_node, part.expect("the strips cover the region"))
    });
    map_in_parallel(parts, |(strip, first_node, part)| replay::replay(strip, search, first_node, part));
}
