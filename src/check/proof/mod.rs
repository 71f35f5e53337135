//! Checks a proof that a region has no tiling. `docs/proofs.md` gives the format, and why each rule is sound.
//!
//! Nothing in a proof is trusted, and nothing of the crate is used but the problem's types, and the
//! containers and limits that keep it within its memory and time.

pub(crate) mod blocks;
pub(crate) mod board;
pub(crate) mod budget;
mod clauses;
pub(crate) mod layout;
mod lines;
mod network;
pub(crate) mod observer;
mod reader;
mod refusal;
mod set;
mod support;
mod weights;
pub(crate) mod window;

use std::io::BufRead;

use crate::limits::Memory;
use crate::wang::{Region, TileSet};
use board::Board;
use budget::Budget;
pub use budget::Limits;
use layout::{Layout, Lines};
use lines::Heading;
use observer::Observer;
pub use reader::MAX_LINE_BYTES;
use reader::Reader;
pub use refusal::{Fault, Refusal, TooLarge};
use window::Window;

/// The memory that [`check`] may use.
pub const DEFAULT_MEMORY_BYTES: u64 = 8 << 30;

/// Accepts `proof` only if it shows that the region has no tiling.
///
/// ```
/// use wangbench::check::proof::check;
/// use wangbench::wang::{Region, TileSet};
/// let tiles = TileSet::new([["a", "b", "a", "c"]])?;
/// let proof = "wang-proof 1\nend\n".as_bytes();
/// assert!(check(&tiles, &Region::rectangle(2, 1)?, proof).is_ok());
/// assert!(check(&tiles, &Region::rectangle(1, 2)?, proof).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(tiles: &TileSet, region: &Region, proof: impl BufRead) -> Result<(), Refusal> {
    check_within(tiles, region, proof, DEFAULT_MEMORY_BYTES)
}

/// Like [`check`], with another limit on its memory.
pub fn check_within(
    tiles: &TileSet,
    region: &Region,
    proof: impl BufRead,
    memory_bytes: u64,
) -> Result<(), Refusal> {
    check_with(tiles, region, proof, &Limits::new(Memory::new(Some(memory_bytes))))
}

/// Like [`check`], within limits that may also stop it.
pub fn check_with(
    tiles: &TileSet,
    region: &Region,
    mut proof: impl BufRead,
    limits: &Limits,
) -> Result<(), Refusal> {
    check_observed(tiles, region, &mut proof, &Budget::new(limits), None)
}

/// The check itself. The observer is told what happens.
pub(crate) fn check_observed(
    tiles: &TileSet,
    region: &Region,
    proof: &mut dyn BufRead,
    budget: &Budget,
    mut observer: Option<&mut (dyn Observer + '_)>,
) -> Result<(), Refusal> {
    let mut reader = Reader::open(proof, budget)?;
    let window = read_window(&mut reader, region)?;
    let piece = read_piece(&mut reader, window)?;
    let lay_out = |direction: Lines| {
        let mut layout = Layout::new(tiles, region, window, direction, budget)?;
        piece.map_or(Ok(()), |position| layout.keep_piece(position, budget)).map(|()| layout)
    };
    let board = || Board::new(lay_out(Lines::Rows)?, budget);
    if let Some(observer) = &mut observer {
        observer.start(&board()?);
    }
    match reader.keyword()? {
        b"weights" => weights::check(&lay_out(Lines::Rows)?, &mut reader, budget)?,
        b"lines" => {
            let heading = Heading::read(&mut reader)?;
            let layout = lay_out(heading.direction())?;
            if let Some(fault) = heading.fault(&layout, budget)? {
                return Err(reader.invalid(fault));
            }
        }
        b"blocks" => {
            let recoding = blocks::recode(&board()?, &mut reader, budget)?;
            if let Some(observer) = &mut observer {
                observer.recoded(&recoding);
            }
            clauses::check(&recoding.board, &mut reader, budget, observer)?;
        }
        _ => clauses::check(&board()?, &mut reader, budget, observer)?,
    }
    reader.finish()
}

fn read_window(reader: &mut Reader, region: &Region) -> Result<Window, Refusal> {
    let Some(mut step) = reader.step("window")? else { return Ok(Window::whole(region)) };
    let [x, y, width, height] = [step.number()?, step.number()?, step.number()?, step.number()?];
    step.finish()?;
    Window::new(region, x, y, width, height).ok_or(step.invalid(Fault::WindowOutside))
}

/// The position that `piece` names, counted from the corner of the window.
fn read_piece(reader: &mut Reader, window: Window) -> Result<Option<(u32, u32)>, Refusal> {
    let Some(mut step) = reader.step("piece")? else { return Ok(None) };
    let (x, y) = (step.number()?, step.number()?);
    step.finish()?;
    window.x.local(x).zip(window.y.local(y)).ok_or(step.invalid(Fault::PositionOutside(x, y))).map(Some)
}
