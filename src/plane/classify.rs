//! Deals out turns to the searches for a period and for a square without a tiling.

use super::shared::Shared;
use super::squares::Squares;
use super::strips::{Growth, Strips};
use super::tori::Tori;
use super::{Class, WrongEvidence, bricks};
use crate::limits::Ticks;
use crate::solver::Options;
use crate::solver::Turn;
use crate::solver::{Outcome, Worker};

use crate::wang::{TileId, TileSet};

// The search that has done the least work has the next turn, and these count as done from the start.
// Nearly every periodic set has a tiny brick. Strips show most cheaply that a set has no period, and
// until they do, squares would mostly be tiled in vain.
const STRIPS_START_AT: Ticks = 4_000;
const SQUARES_START_AT: Ticks = 5_000_000;
/// A turn adds this fraction to the work of a search, within the bounds below.
const TURN_DIVISOR: Ticks = 4;
const SHORTEST_TURN: Ticks = 4_000;
const LONGEST_TURN: Ticks = 2_000_000;

/// Finds out whether `tiles` tile the plane periodically, or tile no square beyond some size.
///
/// Every tiling in the result has been verified, and its proof checked. For an aperiodic set only the
/// options' deadline, cancellation or limit on work ends the search. Only large squares use its threads.
///
/// ```
/// use wangbench::plane::{Class, classify};
/// use wangbench::{solver::Options, wang::TileSet};
///
/// let stripes = TileSet::new([["a", "x", "b", "x"], ["b", "y", "a", "y"]])?;
/// let Class::Periodic { torus } = classify(&stripes, &Options::default())? else { unreachable!() };
/// assert_eq!((torus.width(), torus.height()), (1, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn classify(tiles: &TileSet, options: &Options) -> Result<Class, WrongEvidence> {
    search(tiles, options).checked(tiles, options)
}

/// A search that is still running, and its work.
struct Runner<'a> {
    worker: &'a mut dyn Worker,
    seeks_period: bool,
    ticks: Ticks,
}

fn search(tiles: &TileSet, options: &Options) -> Class {
    let (shared, distinct, memory) = (Shared::new(tiles, options), distinct_tiles(tiles), options.memory());
    let mut lattices: Box<dyn Worker + '_> =
        bricks::search(tiles, &distinct).unwrap_or_else(|| Box::new(Tori::new(&shared)));
    let [mut columns, mut rows] =
        [Growth::Southward, Growth::Eastward].map(|growth| Strips::new(tiles, &distinct, growth, &memory));
    let mut squares = Squares::new(&shared);
    let mut runners = vec![
        Runner { worker: &mut *lattices, seeks_period: true, ticks: 0 },
        Runner { worker: &mut columns, seeks_period: true, ticks: STRIPS_START_AT },
        Runner { worker: &mut rows, seeks_period: true, ticks: STRIPS_START_AT },
        Runner { worker: &mut squares, seeks_period: false, ticks: SQUARES_START_AT },
    ];
    let mut spent = 0;
    while let Some((place, runner)) = runners.iter_mut().enumerate().min_by_key(|(_, runner)| runner.ticks)
        && shared.may_go_on(spent)
    {
        let mut turn = Turn::new(options, (runner.ticks / TURN_DIVISOR).clamp(SHORTEST_TURN, LONGEST_TURN));
        let outcome = runner.worker.take_turn(&mut turn);
        (runner.ticks, spent) = (runner.ticks + turn.spent(), spent + turn.spent());
        shared.spent.store(spent, std::sync::atomic::Ordering::Relaxed);
        match outcome {
            Ok(Outcome::Paused) => {}
            Ok(Outcome::Tiled(torus)) => return Class::Periodic { torus },
            Ok(Outcome::Refuted(Some(proof))) => return Class::Finite { square: squares.largest, proof },
            // There is no periodic tiling. Only a square can prove that there is none at all.
            Ok(Outcome::Refuted(None)) => runners.retain(|runner| !runner.seeks_period),
            // The others may need less memory.
            Ok(Outcome::Exhausted) | Err(_) => _ = runners.remove(place),
        }
    }
    Class::Unknown { square: squares.largest }
}

/// The first of each group of equal tiles. Copies would only multiply the work.
fn distinct_tiles(tiles: &TileSet) -> Vec<TileId> {
    let colors = |tile: &TileId| bytemuck::cast::<_, u64>(tiles.tiles()[usize::from(*tile)]);
    let mut distinct: Vec<TileId> = (0..tiles.len() as TileId).collect();
    distinct.sort_by_key(colors);
    distinct.dedup_by_key(|tile| colors(tile));
    distinct
}
