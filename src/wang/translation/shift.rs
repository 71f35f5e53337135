//! A shift of finite type as tiles, by the two-dimensional pattern matching of Bird (1977) and Baker (1978).
//!
//! One automaton reads each row of the picture eastward, and reports at each cell which rows of patterns end
//! there. A second one reads those reports down each column, and so sees where a whole pattern ends. A tile is one
//! step of both: its west and east colours are states of the first, and its north and south colours states of the
//! second. A step that would complete a forbidden pattern has no tile.
//!
//! Both automata start afresh at the outline, so a pattern is seen only where its whole box lies on cells. They
//! are deterministic, so a picture has exactly one tiling. That holds round a wrapped axis too, where nothing
//! starts, since a state depends only on the last few cells. They are minimized, so an edge tells no more about
//! the cells behind it than the cells ahead need to know.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthChar;

use super::automaton::{Automaton, Trie};
use super::{Origin, RulesError};
use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{MAX_TILES, TileSet};

/// The most rows, and the most columns, of a pattern.
const LONGEST_SIDE: usize = 256;

/// The character of a pattern that matches every symbol.
pub(super) const WILDCARD: char = '?';
const ROW_END: char = '/';
/// It is a control character, and so no symbol.
const PATTERN_END: char = '\n';

/// What is wrong with a forbidden pattern.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PatternCause {
    /// The pattern has this character, which is no symbol.
    #[error("{0:?} is not one of the symbols; `?` stands for any symbol, and `/` parts the rows")]
    UnknownSymbol(char),
    /// The pattern, or one of its rows, has no character.
    #[error("the pattern is empty, or has an empty row")]
    Empty,
    /// The rows differ in length.
    #[error("the rows of a pattern must be equally long; fill the short ones with `?`")]
    Ragged,
    /// The pattern is too wide or too high.
    #[error("the pattern has more than the limit of {LONGEST_SIDE} rows or columns")]
    TooLarge,
}

/// A shift of finite type: symbols, and patterns of them that must not occur.
///
/// ```
/// use wangbench::wang::{Problem, Region, Rules, Shift};
/// let hard_squares = Rules::Symbols(Shift::new(".o", ["oo", "o/o"])?);
/// let problem = Problem::stated(hard_squares, None, Region::builder(10, 10))?;
/// assert_eq!((problem.tiles.len(), problem.tiles.color_count()), (5, 2));
/// # Ok::<(), wangbench::wang::RulesError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shift {
    symbols: Vec<char>,
    places: FxHashMap<char, u16>,
    /// Each pattern, followed by [`PATTERN_END`].
    patterns: Arc<String>,
}

impl Shift {
    /// `symbols` has one character for each symbol. In a pattern, `/` parts the rows and `?` stands for any symbol.
    pub fn new<'a>(symbols: &str, forbidden: impl IntoIterator<Item = &'a str>) -> Result<Self, RulesError> {
        Self::new_in(symbols, forbidden, &Memory::default())
    }

    pub(in crate::wang) fn new_in<'a>(
        symbols: &str,
        forbidden: impl IntoIterator<Item = &'a str>,
        memory: &Memory,
    ) -> Result<Self, RulesError> {
        let mut shift = Self { symbols: Vec::new(), places: FxHashMap::default(), patterns: Arc::default() };
        match symbols.chars().count() {
            0 => return Err(RulesError::NoSymbols),
            1..=MAX_TILES => symbols.chars().try_for_each(|symbol| shift.add_symbol(symbol))?,
            count => return Err(RulesError::TooIntricate(count as u64)),
        }
        let mut patterns = ClaimedVec::new(memory);
        for (index, pattern) in forbidden.into_iter().enumerate() {
            shift.check(pattern).map_err(|cause| RulesError::Pattern { index, cause })?;
            patterns.extend_from_slice(pattern.as_bytes())?;
            patterns.push(PATTERN_END as u8)?;
        }
        let patterns = String::from_utf8(patterns.into_vec()).expect("it was joined from text");
        Ok(Self { patterns: Arc::new(patterns), ..shift })
    }

    fn add_symbol(&mut self, symbol: char) -> Result<(), RulesError> {
        // A character without a width belongs to the one before it, so that two symbols would look like one.
        let is_printable = symbol.width().is_some_and(|width| width > 0);
        if !is_printable || [WILDCARD, ROW_END, char::REPLACEMENT_CHARACTER].contains(&symbol) {
            return Err(RulesError::BadSymbol(symbol));
        }
        if self.places.insert(symbol, self.symbols.len() as u16).is_some() {
            return Err(RulesError::RepeatedSymbol(symbol));
        }
        self.symbols.push(symbol);
        Ok(())
    }

    fn check(&self, pattern: &str) -> Result<(), PatternCause> {
        let is_known = |mark: &char| [WILDCARD, ROW_END].contains(mark) || self.places.contains_key(mark);
        if let Some(mark) = pattern.chars().find(|mark| !is_known(mark)) {
            return Err(PatternCause::UnknownSymbol(mark));
        }
        let widths = pattern.split(ROW_END).map(|row| row.chars().count());
        let (narrowest, widest) = (widths.clone().min(), widths.clone().max());
        if narrowest == Some(0) {
            Err(PatternCause::Empty)
        } else if narrowest != widest {
            Err(PatternCause::Ragged)
        } else if widest > Some(LONGEST_SIDE) || widths.count() > LONGEST_SIDE {
            Err(PatternCause::TooLarge)
        } else {
            Ok(())
        }
    }

    /// The symbols, in the order given.
    pub fn symbols(&self) -> &[char] {
        &self.symbols
    }

    /// The place of a character among the symbols, if it is one.
    pub fn place_of(&self, symbol: char) -> Option<usize> {
        self.places.get(&symbol).map(|&place| place.into())
    }

    /// The forbidden patterns, as they were given.
    pub fn forbidden(&self) -> impl Iterator<Item = &str> {
        self.patterns.split_terminator(PATTERN_END)
    }

    /// The tiles, ordered by their symbol, then by their north colour, and then by their west colour.
    pub(super) fn translate(&self, memory: &Memory) -> Result<(TileSet, Vec<Origin>), RulesError> {
        let (across, down) = self.automata(memory)?;
        let needed = count_tiles(&across, &down, memory)?;
        if needed > MAX_TILES as u64 {
            return Err(RulesError::TooManyTiles(needed));
        }
        let mut tiles = Vec::with_capacity(needed as usize);
        for item in 0..self.symbols.len() as u16 {
            for west in across.states() {
                let Some(eastward) = across.step(west, item.into()) else { continue };
                for north in down.states() {
                    if let Some(southward) = down.step(north, eastward.output) {
                        tiles.push((item, [north, eastward.next, southward.next, west]));
                    }
                }
            }
        }
        tiles.sort_unstable_by_key(|&(item, [north, _, _, west])| (item, north, west));
        let origins = tiles.iter().map(|&(item, _)| Origin { item, is_anchor: true }).collect();
        Ok((TileSet::new(tiles.iter().map(|&(_, colors)| colors))?, origins))
    }

    /// The minimal automata for the rows and for the columns. The outputs of the first are the letters of the second.
    fn automata(&self, memory: &Memory) -> Result<(Automaton, Automaton), RulesError> {
        // The labels of a row are its characters, and those of a pattern are the nodes at the ends of its rows.
        let (mut rows, mut patterns) = (Trie::new(memory)?, Trie::new(memory)?);
        for pattern in self.forbidden() {
            let row_ends = pattern.split(ROW_END).map(|row| rows.insert(row.chars().map(u32::from)));
            match row_ends.collect::<Result<Vec<u32>, _>>()?[..] {
                [only_row] => rows.nodes[only_row as usize].is_forbidden = true,
                ref row_ends => {
                    row_ends.iter().for_each(|&end| rows.nodes[end as usize].is_reported = true);
                    let end = patterns.insert(row_ends.iter().copied())?;
                    patterns.nodes[end as usize].is_forbidden = true;
                }
            }
        }
        let mut symbols = Interner::new(memory);
        for &symbol in &self.symbols {
            symbols.intern(&[symbol.into(), WILDCARD.into()])?;
        }
        let (mut across, reports) = Automaton::watching(&rows, &symbols)?;
        let down = Automaton::watching(&patterns, &reports)?.0.minimized()?;
        // Reports that the columns treat alike are no reason to tell two states of a row apart.
        let first_equal = down.first_equal_letters()?;
        across.allowed_steps().for_each(|step| step.output = first_equal[step.output as usize]);
        Ok((across.minimized()?, down))
    }
}

/// There is a tile for each step along a row, with each state of a column that can take that step's report.
fn count_tiles(across: &Automaton, down: &Automaton, memory: &Memory) -> Result<u64, OutOfMemory> {
    let takers = |report| down.states().filter_map(|north| down.step(north, report)).count() as u64;
    let takers = ClaimedVec::collect(down.letters().map(takers), memory)?;
    let steps =
        across.states().flat_map(|west| across.letters().filter_map(move |symbol| across.step(west, symbol)));
    Ok(steps.map(|step| takers[step.output as usize]).sum())
}
