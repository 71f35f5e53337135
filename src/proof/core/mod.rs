//! A small part of a problem that has no tiling either.

mod nodes;
mod part;
mod shrink;
mod trace;

use std::fmt;
use std::io::{self, BufRead, BufReader, Read};
use std::time::Duration;

use crate::check::proof::budget::Budget;
use crate::check::proof::{Limits, Refusal, check_observed};
use crate::collections::ClaimedVec;
use crate::limits::OutOfMemory;
use crate::solver::Options;
use crate::wang::{Deadline, Region, TileSet};
use part::{Cells, Part, Whole};
use shrink::Shrinker;
use trace::Tracer;

/// For how long [`core`] solves again to shrink a core.
pub const DEFAULT_SHRINKING_TIME: Duration = Duration::from_secs(20);

/// A part of a region that has no tiling either.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Core {
    /// The same box, with only some of the cells, prescribed colours and pins.
    pub region: Region,
    /// The text of a proof for that region, which the checker has accepted.
    pub proof: Vec<u8>,
    /// Whether anything more can be dropped.
    pub minimality: Minimality,
}

/// What is known to be necessary in a [`Core`]. A minimal core need not be the smallest one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Minimality {
    /// Without any one of its cells, pins or prescribed colours, it has a tiling.
    Minimal,
    /// Without any one of its pins, it has a tiling. Some cells or prescribed colours may be spare.
    Pins,
    /// The shrinking reached a limit first.
    Unknown,
}

impl fmt::Display for Minimality {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Minimal => "minimal: no cell, pin or colour can be dropped",
            Self::Pins => "no pin can be dropped, but some cells or colours may be spare",
            Self::Unknown => "not known to be minimal",
        })
    }
}

/// Checks a proof, finds what it needs of the region, and shrinks that for about [`DEFAULT_SHRINKING_TIME`].
///
/// ```
/// use wangbench::check::proof::DEFAULT_MEMORY_BYTES;
/// use wangbench::wang::{Region, TileSet};
/// let tiles = TileSet::new([[0, 1, 0, 1], [0, 2, 0, 2]])?;
/// let region = Region::builder(3, 3).pin(0, 1, [0]).pin(2, 1, [1]).pin(0, 0, [0]).build()?;
/// let core = wangbench::proof::core(&tiles, &region, "wang-proof 1\nend".as_bytes(), DEFAULT_MEMORY_BYTES)?;
/// assert_eq!(core.region.cells().collect::<Vec<_>>(), [(0, 1), (1, 1), (2, 1)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn core(
    tiles: &TileSet,
    region: &Region,
    proof: impl BufRead,
    memory_bytes: u64,
) -> Result<Core, Refusal> {
    let options = Options { memory_limit: Some(memory_bytes), ..Options::default() };
    core_with(tiles, region, proof, &options, DEFAULT_SHRINKING_TIME)
}

/// Like [`core`], with another time for shrinking. The `options` limit all of the work, and steer the solver.
pub fn core_with(
    tiles: &TileSet,
    region: &Region,
    mut proof: impl BufRead,
    options: &Options,
    shrinking_time: Duration,
) -> Result<Core, Refusal> {
    let (memory, should_stop) = (options.memory(), || options.should_stop());
    let limits = Limits::new(memory.clone()).until(&should_stop);
    let whole = Whole::new(tiles, region, &memory)?;
    let traced = trace(&whole, region, &mut proof, &Budget::new(&limits))?;

    let time = options.deadline.remaining().map_or(shrinking_time, |left| shrinking_time.min(left / 2));
    let [end_of_pins, end] = [time - time / 4, time].map(Deadline::after);
    let mut shrinker = Shrinker::new(&whole, traced, options, &memory)?;
    // Pins go first, on all cells of the region: a few pins on many cells explain more than many on few.
    shrinker.shrink(Cells::All, end_of_pins)?;
    shrinker.shrink(Cells::Chosen, end)?;

    let (minimality, Traced { part, proof }) = (shrinker.minimality(), shrinker.proved);
    let region = whole.region(&part, Cells::Chosen)?;
    check_observed(tiles, &region, &mut &proof[..], &Budget::new(&limits), None)?;
    Ok(Core { region, proof: proof.into_vec(), minimality })
}

/// What a proof needs of its region, and a proof for just that.
struct Traced {
    part: Part,
    proof: ClaimedVec<u8>,
}

/// Checks a proof for `region`, which is the whole one or a part of it.
fn trace(
    whole: &Whole,
    region: &Region,
    proof: &mut dyn BufRead,
    budget: &Budget,
) -> Result<Traced, Refusal> {
    let mut tracer = Tracer::new(whole, region, budget);
    let mut copying = BufReader::new(Copying { input: proof, copy: ClaimedVec::new(budget.memory) });
    check_observed(whole.tiles, region, &mut copying, budget, Some(&mut tracer)).map_err(|refusal| {
        match refusal {
            Refusal::Unreadable(error) => {
                error.downcast::<OutOfMemory>().map_or_else(Refusal::from, Refusal::from)
            }
            other => other,
        }
    })?;
    let (part, trimmed) = tracer.finish()?;
    Ok(Traced { part, proof: trimmed.unwrap_or(copying.into_inner().copy) })
}

/// Keeps a copy of what is read.
struct Copying<R> {
    input: R,
    copy: ClaimedVec<u8>,
}

impl<R: Read> Read for Copying<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.input.read(buffer)?;
        self.copy.extend_from_slice(&buffer[..len])?;
        Ok(len)
    }
}
