//! From a tiling file to a [`Tiling`]. Room is set aside for the stated size, but only the cells that
//! are read touch it.

use std::io::Read;

use super::scanner::{Scanned, Scanner, TilingFileError};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::wang::tiling::{Cell, Cells};
use crate::wang::{MAX_POSITIONS, RegionError, TileId, Tiling};

impl Tiling {
    /// Reads a tiling file from a stream of UTF-8, which needs no buffering.
    /// [`read_tiling`](crate::input::read_tiling) reads a file in any encoding.
    ///
    /// ```
    /// let text = r#"{"width": 3, "height": 2, "rows": [[0, 0, 0], [1, 1, null]]}"#;
    /// let tiling = wangbench::wang::Tiling::read_json(text.as_bytes())?;
    /// assert_eq!((tiling.get(1, 1), tiling.get(2, 1)), (Some(1), None));
    /// # Ok::<(), wangbench::wang::TilingFileError>(())
    /// ```
    pub fn read_json(reader: impl Read) -> Result<Self, TilingFileError> {
        Self::read_json_in(reader, &Memory::default())
    }

    /// Like [`read_json`](Self::read_json), with the cells claimed from `memory` until they are all read.
    pub fn read_json_in(reader: impl Read, memory: &Memory) -> Result<Self, TilingFileError> {
        let mut scanner = Scanner::new(reader);
        let (mut width, mut height, mut rows) = (None, None, None);
        scanner.expect(b'{', "a JSON object with width, height and rows")?;
        scanner.items(b'}', |scanner| {
            match scanner.key()?.as_str() {
                "width" if width.is_none() => width = Some(scanner.number("a width", MAX_POSITIONS as u32)?),
                "height" if height.is_none() => {
                    height = Some(scanner.number("a height", MAX_POSITIONS as u32)?)
                }
                "rows" if rows.is_none() => rows = Some(Rows::read(scanner, width, height, memory)?),
                key @ ("width" | "height" | "rows") => return scanner.error(format!("a second {key:?}")),
                key => {
                    return scanner
                        .error(format!("unknown key {key:?}: a tiling has width, height and rows"));
                }
            }
            match u64::from(width.unwrap_or(1)) * u64::from(height.unwrap_or(1)) {
                0 => scanner.error(RegionError::Empty.to_string()),
                1..=MAX_POSITIONS => Ok(()),
                _ => scanner.error(RegionError::TooLarge.to_string()),
            }
        })?;
        let cause = match (width, height, rows) {
            (None, _, _) => "the key \"width\" is missing".to_owned(),
            (_, None, _) => "the key \"height\" is missing".to_owned(),
            (_, _, None) => "the key \"rows\" is missing".to_owned(),
            (_, Some(height), Some(rows)) if rows.count != height => {
                format!("there are {} rows, but the height is {height}", rows.count)
            }
            (Some(width), _, Some(Rows { width: Some(found), .. })) if found != width => {
                format!("the rows have {found} entries, but the width is {width}")
            }
            _ if scanner.peek_token()?.is_some() => return scanner.unexpected("the end of the file"),
            (Some(width), Some(height), Some(rows)) => return Ok(rows.into_tiling(width, height)),
        };
        scanner.error(cause)
    }
}

/// The rows read so far, end to end. They are in `narrow` until a number needs two bytes.
struct Rows {
    narrow: ClaimedVec<u8>,
    wide: ClaimedVec<u16>,
    width: Option<u32>,
    count: u32,
    /// The cells that the file has promised, or 0 if its size comes after the rows.
    stated_cells: usize,
}

impl Rows {
    fn read(
        scanner: &mut Scanner<impl Read>,
        stated_width: Option<u32>,
        stated_height: Option<u32>,
        memory: &Memory,
    ) -> Scanned<Self> {
        let mut rows = Self {
            narrow: ClaimedVec::new(memory),
            wide: ClaimedVec::new(memory),
            width: stated_width,
            count: 0,
            stated_cells: stated_width.unwrap_or(0) as usize * stated_height.unwrap_or(0) as usize,
        };
        let mut batch = [0; 4096];
        scanner.expect(b'[', "a list of rows")?;
        scanner.items(b']', |scanner| {
            let start = rows.cells();
            scanner.expect(b'[', "a row: a list of tile numbers and nulls")?;
            scanner.items(b']', |scanner| {
                let plain = scanner.plain_entries(&mut batch[..4095]);
                batch[plain] = scanner.entry()?;
                rows.extend(&batch[..=plain])?;
                if rows.cells() as u64 > MAX_POSITIONS {
                    return scanner.error(RegionError::TooLarge.to_string());
                }
                Ok(())
            })?;
            let found = (rows.cells() - start) as u32;
            let (y, width) = (rows.count, *rows.width.get_or_insert(found));
            rows.count += 1;
            match found {
                0 => scanner.error(format!("row {y} is empty")),
                _ if found == width => Ok(()),
                _ if stated_width.is_none() => {
                    scanner.error(format!("row {y} has {found} entries, but row 0 has {width}"))
                }
                _ => scanner.error(format!("row {y} has {found} entries, but the width is {width}")),
            }
        })?;
        Ok(rows)
    }

    fn cells(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    fn extend(&mut self, tiles: &[TileId]) -> Result<(), OutOfMemory> {
        let fits = |all: bool, &tile: &TileId| all & (u8::from_tile(tile).tile() == tile);
        if self.wide.is_empty() && tiles.iter().fold(true, fits) {
            self.narrow.reserve(self.stated_cells.saturating_sub(self.narrow.len()))?;
            return self.narrow.extend(tiles.iter().map(|&tile| u8::from_tile(tile)));
        }
        self.wide.reserve(self.stated_cells.saturating_sub(self.wide.len()))?;
        if !self.narrow.is_empty() {
            self.wide.extend(self.narrow.take().iter().map(|cell| cell.tile()))?;
        }
        self.wide.extend_from_slice(tiles)
    }

    fn into_tiling(self, width: u32, height: u32) -> Tiling {
        let cells = if self.wide.is_empty() {
            Cells::Narrow(self.narrow.into_fitted_vec().into())
        } else {
            Cells::Wide(self.wide.into_fitted_vec().into())
        };
        Tiling::from_rows(width, height, cells)
    }
}
