//! The exact number of tilings.
//!
//! Three methods take turns, since which one suits a region is hard to foresee: a profile dynamic
//! programme for narrow regions, listing for those with few tilings, and a lower bound that
//! settles a limit where there are very many. The result does not depend on which finishes first.

mod blocks;
mod candidates;
mod formula;
mod layer;
mod moves;
mod race;
mod sweep;
#[cfg(test)]
mod tests;

use std::time::Duration;

pub use formula::count_formula;
pub use num_bigint::BigUint;

use crate::solver::optimized::{self, Solver};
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
    #[error("the time ran out{}", lower_bound(.at_least))]
    TimedOut { at_least: BigUint },
    #[error("the region is too large to count in bounded memory, or to list{}", lower_bound(.at_least))]
    TooLarge { at_least: BigUint },
}

fn lower_bound(at_least: &BigUint) -> String {
    if *at_least == BigUint::ZERO { String::new() } else { format!("; the count is at least {at_least}") }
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
    let sweeps =
        if region.positions() <= MAX_SWEPT_POSITIONS { Sweeps::NotStarted } else { Sweeps::TooLarge };
    let (at_least, bound) = (BigUint::ZERO, Bound::NeedsTiling);
    let mut counter = Counter { candidates, limit, at_least, bound, can_list: true, sweeps };
    // Listing starts anew at each turn, so turns double. The first is long enough for a few tilings.
    let mut length = Duration::from_nanos(1_000_000 + 10 * region.positions());
    loop {
        let turn = || Deadline::after(length.min(deadline.remaining().unwrap_or(length)));
        if let Some(count) = counter.take_turns(turn) {
            return Ok(capped(count, limit));
        }
        if deadline.has_passed() {
            return Err(CountError::TimedOut { at_least: counter.at_least });
        }
        if matches!(
            (&counter.bound, counter.can_list, &counter.sweeps),
            (Bound::Final, false, Sweeps::TooLarge)
        ) {
            return Err(CountError::TooLarge { at_least: counter.at_least });
        }
        length *= 2;
    }
}

fn capped(count: BigUint, limit: Option<&BigUint>) -> BigUint {
    limit.filter(|&limit| *limit < count).cloned().unwrap_or(count)
}

enum Bound {
    NeedsTiling,
    Rising(Blocks),
    Final,
}

enum Sweeps {
    NotStarted,
    Running(Race),
    TooLarge,
}

struct Counter<'a> {
    candidates: Candidates<'a>,
    limit: Option<&'a BigUint>,
    at_least: BigUint,
    bound: Bound,
    can_list: bool,
    sweeps: Sweeps,
}

/// Each method returns the count, or the limit once that is reached.
impl Counter<'_> {
    fn take_turns(&mut self, turn: impl Fn() -> Deadline) -> Option<BigUint> {
        self.raise_bound(turn()).or_else(|| self.list(turn())).or_else(|| self.sweep(turn()))
    }

    fn raise_bound(&mut self, deadline: Deadline) -> Option<BigUint> {
        if let Bound::NeedsTiling = self.bound {
            match optimized::solve(self.candidates.tiles, self.candidates.region, deadline).answer {
                Answer::Sat(tiling) => {
                    (self.bound, self.at_least) = (Bound::Rising(Blocks::new(tiling)), BigUint::ONE)
                }
                Answer::Unsat => return Some(BigUint::ZERO),
                Answer::Unknown if deadline.has_passed() => {}
                Answer::Unknown => self.bound = Bound::Final,
            }
        }
        let too_many_to_list = BigUint::from(TOO_MANY_TO_LIST);
        let goal = self.limit.unwrap_or(&too_many_to_list);
        if let Bound::Rising(blocks) = &mut self.bound
            && blocks.raise(&mut self.at_least, goal, &mut self.candidates, deadline).is_ok()
        {
            self.bound = Bound::Final;
        }
        self.can_list &= self.at_least < too_many_to_list;
        self.limit.filter(|&limit| self.at_least >= *limit).cloned()
    }

    fn list(&mut self, deadline: Deadline) -> Option<BigUint> {
        if !self.can_list || matches!(self.bound, Bound::NeedsTiling) {
            return None;
        }
        let solver = Solver::new(self.candidates.tiles);
        let mut tilings = solver.tilings(self.candidates.region).until(deadline);
        // It gives up from the start on a region that is too large for it.
        self.can_list = !tilings.gave_up();
        let most = self.limit.and_then(|limit| limit.try_into().ok()).unwrap_or(usize::MAX);
        let listed = BigUint::from(tilings.by_ref().take(most).count());
        if !tilings.gave_up() {
            return Some(listed);
        }
        self.at_least = listed.max(std::mem::take(&mut self.at_least));
        None
    }

    fn sweep(&mut self, deadline: Deadline) -> Option<BigUint> {
        let Candidates { tiles, region, .. } = self.candidates;
        if let Sweeps::NotStarted = self.sweeps {
            let grid = self.candidates.grid([0..region.width(), 0..region.height()], None, deadline).ok()?;
            self.sweeps = Sweeps::Running(Race::new(tiles, grid, MAX_STATE_BYTES));
        }
        let Sweeps::Running(race) = &mut self.sweeps else { return None };
        let count = race.run(&self.candidates, deadline).ok()?;
        if count.is_none() {
            self.sweeps = Sweeps::TooLarge;
        }
        count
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
