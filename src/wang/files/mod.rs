//! The JSON files of problems and tilings.

mod keys;
mod lists;
mod order;
mod problem_reader;
mod problem_writer;
mod scanner;
mod tile_list;
mod tiling_reader;
mod tiling_writer;
mod values;

pub use order::{BadOrder, SideOrder};
pub use problem_reader::ProblemFileError;
pub use scanner::TilingFileError;
pub use tile_list::{TileListCause, TileListError};

use super::{Side, TileId};

/// A tiling's entries are converted this many at a time where all have one digit.
const BLOCK: usize = 16;
/// The text `0,` as a little-endian number. Adding a one-digit tile number gives that tile's entry.
const ZERO_ENTRY: u16 = u16::from_le_bytes(*b"0,");

fn have_one_digit(tiles: &[TileId; BLOCK]) -> bool {
    // No early exit, so that this is a few vector instructions.
    tiles.iter().fold(0, |excess, tile| excess | tile.saturating_sub(9)) == 0
}

/// Text that quotes a file, cut short and without control characters.
fn printable(text: &str) -> String {
    text.chars().take(400).map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

/// One side of a region's bounding box.
#[derive(Clone, Copy)]
struct BoxSide {
    side: Side,
    len: u32,
    /// The row or column that it touches.
    line: u32,
}

impl BoxSide {
    fn new(width: u32, height: u32, side: Side) -> Self {
        let (len, line) = match side {
            Side::North => (width, 0),
            Side::East => (height, width - 1),
            Side::South => (width, height - 1),
            Side::West => (height, 0),
        };
        Self { side, len, line }
    }

    /// The position of entry `index` of its list.
    fn position(self, index: u32) -> (u32, u32) {
        if self.side.is_horizontal() { (index, self.line) } else { (self.line, index) }
    }

    /// The entry of its list that `(x, y)` is, if the position touches this side.
    fn index(self, x: u32, y: u32) -> Option<u32> {
        let (index, line) = if self.side.is_horizontal() { (x, y) } else { (y, x) };
        (line == self.line).then_some(index)
    }
}
