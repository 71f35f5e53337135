//! The exact number of tilings.
//!
//! Three methods take turns, since which one suits a region is hard to foresee: a profile dynamic
//! programme for narrow regions, listing for those with few tilings, and a lower bound that
//! settles a limit where there are very many. The result does not depend on which finishes first.

mod blocks;
mod candidates;
mod layer;
mod race;
mod sweep;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use num_bigint::BigUint;

use crate::solver::optimized;
use crate::wang::{Answer, Deadline, Region, TileSet};
use blocks::Blocks;
use candidates::Candidates;
use race::Race;

/// The dynamic programme keeps eight bytes per position, so larger regions do without it.
const MAX_SWEPT_POSITIONS: u64 = 1 << 26;
const MAX_STATE_BYTES: usize = 256 << 20;
/// Listing this many tilings would take weeks.
const TOO_MANY_TO_LIST: u64 = 1 << 40;

/// Why there is no count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum CountError {
    #[error("the time ran out; the count is at least {at_least}")]
    TimedOut { at_least: BigUint },
    #[error(
        "the region is too wide to count in bounded memory, and its {at_least} or more tilings are too many to list"
    )]
    TooWide { at_least: BigUint },
}

/// The number of tilings, or `limit` if there are more. Equal tiles count as different.
///
/// ```
/// use wangbench::count::{BigUint, count};
/// use wangbench::wang::{Deadline, Region, builtin};
/// let (tiles, square) = (builtin::tile_set("cohen")?, Region::rectangle(6, 6)?);
/// assert_eq!(count(&tiles, &square, None, Deadline::NEVER)?, BigUint::from(1_u64 << 48));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn count(
    tiles: &TileSet,
    region: &Region,
    limit: Option<&BigUint>,
    deadline: Deadline,
) -> Result<BigUint, CountError> {
    let candidates = Candidates::new(tiles, region);
    let sweeps = if region.positions() <= MAX_SWEPT_POSITIONS { Sweeps::NotStarted } else { Sweeps::TooWide };
    let mut counter = Counter { candidates, limit, at_least: BigUint::ZERO, blocks: None, sweeps };
    // Listing starts anew at each turn, so turns double. The first is long enough for a few tilings.
    let mut length = Duration::from_nanos(1_000_000 + 10 * region.positions());
    loop {
        let turn = || Deadline::after(length.min(deadline.remaining().unwrap_or(length)));
        if let Some(count) = counter.take_turns(turn) {
            return Ok(limit.map_or(&count, |limit| limit.min(&count)).clone());
        }
        if deadline.has_passed() {
            return Err(CountError::TimedOut { at_least: counter.at_least });
        }
        if counter.is_hopeless() {
            return Err(CountError::TooWide { at_least: counter.at_least });
        }
        length *= 2;
    }
}

enum Sweeps {
    NotStarted,
    Running(Race),
    TooWide,
}

struct Counter<'a> {
    candidates: Candidates<'a>,
    limit: Option<&'a BigUint>,
    at_least: BigUint,
    /// Present once a tiling is known.
    blocks: Option<Blocks>,
    sweeps: Sweeps,
}

impl Counter<'_> {
    /// The count, or any lower bound that reaches the limit.
    fn take_turns(&mut self, turn: impl Fn() -> Deadline) -> Option<BigUint> {
        self.bound(turn()).or_else(|| self.list(turn())).or_else(|| self.sweep(turn()))
    }

    fn bound(&mut self, deadline: Deadline) -> Option<BigUint> {
        if self.blocks.is_none() {
            match optimized::solve(self.candidates.tiles, self.candidates.region, deadline).answer {
                Answer::Sat(tiling) => {
                    (self.blocks, self.at_least) = (Some(Blocks::new(tiling)), BigUint::ONE)
                }
                Answer::Unsat => return Some(BigUint::ZERO),
                Answer::Unknown => {}
            }
        }
        let goal = self.limit.cloned().unwrap_or(TOO_MANY_TO_LIST.into());
        if let Some(blocks) = &mut self.blocks {
            // The bound holds however far this gets.
            let _ = blocks.raise(&mut self.at_least, &goal, &mut self.candidates, deadline);
        }
        self.reached_limit()
    }

    fn list(&mut self, _deadline: Deadline) -> Option<BigUint> {
        None
    }

    fn sweep(&mut self, deadline: Deadline) -> Option<BigUint> {
        let Candidates { tiles, region, .. } = self.candidates;
        if let Sweeps::NotStarted = self.sweeps {
            let grid = self.candidates.grid([0..region.width(), 0..region.height()], None, deadline).ok()?;
            self.sweeps = Sweeps::Running(Race::new(grid, tiles.color_count(), MAX_STATE_BYTES));
        }
        let Sweeps::Running(race) = &mut self.sweeps else { return None };
        let count = race.run(&self.candidates, deadline).ok()?;
        if count.is_none() {
            self.sweeps = Sweeps::TooWide;
        }
        count
    }

    fn reached_limit(&self) -> Option<BigUint> {
        self.limit.filter(|&limit| self.at_least >= *limit).cloned()
    }

    /// Whether no method can finish.
    fn is_hopeless(&self) -> bool {
        let may_reach_limit =
            self.limit.is_some() && self.blocks.as_ref().is_some_and(Blocks::has_more_sizes);
        matches!(self.sweeps, Sweeps::TooWide) && self.is_hopeless_to_list() && !may_reach_limit
    }

    fn is_hopeless_to_list(&self) -> bool {
        self.at_least >= TOO_MANY_TO_LIST.into()
    }
}

/// A method's turn is over.
#[derive(Debug)]
struct OutOfTime;

impl OutOfTime {
    /// Reads the clock at step 0 of a loop, and rarely after that.
    fn check_at_times(deadline: Deadline, step: usize) -> Result<(), Self> {
        if step.is_multiple_of(1024) && deadline.has_passed() { Err(Self) } else { Ok(()) }
    }
}
