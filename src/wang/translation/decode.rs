//! From a tiling back to what was asked for: the placed pieces, or a symbol for each cell.

use std::io::{self, Write};
use std::ops::Range;

use super::{Rules, Translation};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{Color, Fault, Problem, Region, Side, Tiling, verify};

/// Why a tiling cannot be read as pieces or symbols.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// The tiles stand for neither pieces nor symbols.
    #[error("this problem has no `pieces` or `symbols`, and no `border` whose colour would outline pieces")]
    Plain,
    /// Pieces were asked of a problem of symbols.
    #[error("this problem has symbols, not pieces")]
    NoPieces,
    /// The tiling does not solve the problem.
    #[error("the tiling is invalid: {0}")]
    Invalid(#[from] Fault),
    /// The answer does not fit the memory.
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
}

/// A character for each position of a tiling: its symbol, or a letter such that pieces that touch at a side or a
/// corner differ. A hole has a space.
#[derive(Debug)]
pub struct Characters<'a> {
    tiling: &'a Tiling,
    source: Source<'a>,
}

#[derive(Debug)]
enum Source<'a> {
    Symbols(&'a Translation),
    /// By rows: 0 for a hole, or the number of a letter from 1.
    Letters(ClaimedVec<u8>),
}

impl Characters<'_> {
    /// The character at a position of the box.
    pub fn get(&self, x: u32, y: u32) -> char {
        match &self.source {
            Source::Symbols(translation) => {
                self.tiling.get(x, y).and_then(|tile| translation.symbol_of(tile))
            }
            Source::Letters(letters) => {
                let number = letters[y as usize * self.tiling.width() as usize + x as usize];
                number
                    .checked_sub(1)
                    .and_then(|index| ('A'..='Z').chain('a'..='z').chain('Ā'..).nth(index.into()))
            }
        }
        .unwrap_or(' ')
    }

    /// Writes a line for each of `rows`, with the characters of `columns`. Both must lie in the box.
    pub fn write(&self, columns: Range<u32>, rows: Range<u32>, writer: impl Write) -> io::Result<()> {
        let mut out = io::BufWriter::with_capacity(1 << 16, writer);
        for y in rows {
            columns
                .clone()
                .try_for_each(|x| out.write_all(self.get(x, y).encode_utf8(&mut [0; 4]).as_bytes()))?;
            out.write_all(b"\n")?;
        }
        out.flush()
    }
}

impl Problem {
    /// The colour that parts one piece from the next: that of the region's outline, unless the problem has symbols.
    pub fn piece_outline(&self) -> Result<Color, DecodeError> {
        match self.tiles.translation().map(Translation::rules) {
            Some(Rules::Symbols(_)) => Err(DecodeError::NoPieces),
            Some(Rules::Pieces(_)) => Ok(super::OUTLINE),
            None => self.region.outline().ok_or(DecodeError::Plain),
        }
    }

    /// Verifies a tiling, and passes the cells of each placed piece to `visit`, in the reading order of their
    /// first cells. Plain tiles with a `border` form pieces too: they hang together wherever an edge has another colour.
    pub fn for_each_piece(
        &self,
        tiling: &Tiling,
        mut visit: impl FnMut(&[(u32, u32)]),
    ) -> Result<(), DecodeError> {
        let (Self { tiles, region }, outline, memory) = (self, self.piece_outline()?, Memory::default());
        verify(tiles, region, tiling)?;
        let mut seen = ClaimedVec::<u64>::zeroed(region.positions().div_ceil(64) as usize, &memory)?;
        let mut is_new = |(x, y): (u32, u32)| {
            let index = row_major(region, x, y);
            let (word, bit) = (&mut seen[index / 64], 1 << (index % 64));
            std::mem::replace(word, *word | bit) & bit == 0
        };
        let mut cells = ClaimedVec::new(&memory);
        for first in (0..region.height()).flat_map(|y| (0..region.width()).map(move |x| (x, y))) {
            if tiling.get(first.0, first.1).is_none() || !is_new(first) {
                continue;
            }
            cells.clear();
            cells.push(first)?;
            let mut expanded = 0;
            while let Some(&(x, y)) = cells.get(expanded) {
                let tile = tiling.get(x, y).expect("a cell of a valid tiling has a tile");
                let joined = Side::ALL.into_iter().filter(|&side| tiles.color_at(tile, side) != outline);
                let neighbors = joined.filter_map(|side| region.position_across(x, y, side));
                cells.extend(neighbors.filter(|&(x, y)| tiling.get(x, y).is_some() && is_new((x, y))))?;
                expanded += 1;
            }
            visit(&cells);
        }
        Ok(())
    }

    /// Verifies a tiling, and gives its symbols or the letters of its pieces.
    ///
    /// ```
    /// # use wangbench::{solver::optimized, wang::{Answer, Deadline, Problem}};
    /// let problem = Problem::from_json(r####"{"pieces": ["domino"], "board": ["###", "#"]}"####)?;
    /// let Answer::Sat(tiling) = optimized::solve(&problem.tiles, &problem.region, Deadline::NEVER).answer else { panic!() };
    /// let mut text = Vec::new();
    /// problem.characters(&tiling)?.write(0..3, 0..2, &mut text)?;
    /// assert_eq!(text, b"ABB\nA  \n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn characters<'a>(&'a self, tiling: &'a Tiling) -> Result<Characters<'a>, DecodeError> {
        let Self { tiles, region } = self;
        if let Some(translation) = tiles.translation().filter(|translation| translation.shift().is_some()) {
            verify(tiles, region, tiling)?;
            return Ok(Characters { tiling, source: Source::Symbols(translation) });
        }
        self.piece_outline()?;
        let mut letters = ClaimedVec::<u8>::zeroed(region.positions() as usize, &Memory::default())?;
        self.for_each_piece(tiling, |cells| {
            // A greedy colouring of n pieces needs O(log n) letters, since a piece has few neighbours on average.
            let mut is_taken = [false; 256];
            for (x, y) in cells.iter().flat_map(|&(x, y)| surrounding(region, x, y)) {
                is_taken[usize::from(letters[row_major(region, x, y)])] = true;
            }
            let letter =
                (1..=u8::MAX).find(|&letter| !is_taken[usize::from(letter)]).expect("a letter is free");
            cells.iter().for_each(|&(x, y)| letters[row_major(region, x, y)] = letter);
        })?;
        Ok(Characters { tiling, source: Source::Letters(letters) })
    }
}

fn row_major(region: &Region, x: u32, y: u32) -> usize {
    y as usize * region.width() as usize + x as usize
}

/// The positions of the 3 × 3 block around `(x, y)`, across seams too.
fn surrounding(region: &Region, x: u32, y: u32) -> impl Iterator<Item = (u32, u32)> {
    let in_line = move |(x, y), side: Side| {
        [region.position_across(x, y, side), Some((x, y)), region.position_across(x, y, side.opposite())]
    };
    in_line((x, y), Side::North)
        .into_iter()
        .flatten()
        .flat_map(move |middle| in_line(middle, Side::West))
        .flatten()
}
