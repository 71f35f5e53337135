//! Polyominoes as tiles (Golomb, *Tiling with sets of polyominoes*, 1970). A tile is one cell of one orientation
//! of a piece. Each edge inside the piece has a colour of its own, which holds the cells together, and the
//! outline of every piece has the colour `0`.

use std::fmt;
use std::str::FromStr;

use super::{Origin, RulesError};
use crate::wang::region::is_drawn_cell;
use crate::wang::{MAX_TILES, TileSet};

const NAMED_SHAPES: [(&str, &str); 22] = [
    ("domino", "##"),
    ("L3", "##/#."),
    ("I3", "###"),
    ("I4", "####"),
    ("J4", "###/..#"),
    ("L4", "###/#.."),
    ("O4", "##/##"),
    ("S4", ".##/##."),
    ("T4", "###/.#."),
    ("Z4", "##./.##"),
    ("F5", ".##/##./.#."),
    ("I5", "#####"),
    ("L5", "####/#..."),
    ("N5", "###./..##"),
    ("P5", "##/##/#."),
    ("T5", "###/.#./.#."),
    ("U5", "#.#/###"),
    ("V5", "###/#../#.."),
    ("W5", "#../##./.##"),
    ("X5", ".#./###/.#."),
    ("Y5", "####/.#.."),
    ("Z5", "##./.#./.##"),
];

/// The steps to the north, east, south and west.
const STEPS: [Cell; 4] = [(0, -1), (1, 0), (0, 1), (-1, 0)];

/// A position `(x, y)`.
type Cell = (i32, i32);

/// Why a text is not a [`Piece`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PieceError {
    /// The text is neither a name nor a drawing.
    #[error(
        "no piece has this name; write a drawing such as \"###/.#.\", a rectangle such as 1x4, or {}",
        Piece::names()
    )]
    UnknownName,
    /// A drawing has this character.
    #[error("the drawing has {0:?}: write `#` for a cell, `.` or a space for a gap, and `/` between rows")]
    BadMark(char),
    /// There is no cell.
    #[error("the piece has no cell")]
    Empty,
    /// The cells do not hang together by their sides.
    #[error("the piece is disconnected: its cells must be joined side to side")]
    Disconnected,
    /// There are this many cells, each of which needs a tile.
    #[error(
        "the piece has {0} cells and so needs at least {0} tiles, which is more than the limit of {MAX_TILES}"
    )]
    TooLarge(u64),
}

/// A polyomino, and the ways in which it may be laid. It is parsed from a name such as `L3`, a rectangle such as
/// `2x3`, or a drawing such as `###/.#.`, and may be turned and flipped unless it is told otherwise.
///
/// ```
/// let skew: wangbench::wang::Piece = "##./.##".parse()?;
/// assert_eq!(skew.orientations().len(), 4);
/// assert_eq!(skew.with_flips(false).orientations().len(), 2);
/// # Ok::<(), wangbench::wang::PieceError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    /// The name or the drawing.
    text: String,
    /// Sorted, and moved to touch both axes.
    cells: Vec<Cell>,
    turns: bool,
    flips: bool,
}

impl Piece {
    /// The names of the shapes, for messages.
    pub(crate) fn names() -> String {
        NAMED_SHAPES.map(|(name, _)| name).join(", ")
    }

    /// The same piece, which may or may not be turned by quarter turns.
    #[must_use]
    pub fn with_turns(self, turns: bool) -> Self {
        Self { turns, ..self }
    }

    /// The same piece, which may or may not be flipped so that east and west change places.
    #[must_use]
    pub fn with_flips(self, flips: bool) -> Self {
        Self { flips, ..self }
    }

    /// Whether it may be turned.
    pub fn turns(&self) -> bool {
        self.turns
    }

    /// Whether it may be flipped.
    pub fn flips(&self) -> bool {
        self.flips
    }

    /// The cells `(x, y)` as the piece was drawn, sorted and moved to touch both axes.
    pub fn cells(&self) -> &[(i32, i32)] {
        &self.cells
    }

    /// The [cells](Self::cells) of each way to lay the piece, in the order of their tiles: the piece after one to
    /// four quarter turns anticlockwise, and then its mirror image after the same, each unless it came before.
    pub fn orientations(&self) -> Vec<Vec<(i32, i32)>> {
        let mut found = Vec::new();
        for mirror in [1, -1].into_iter().take(if self.flips { 2 } else { 1 }) {
            let mut image: Vec<Cell> = self.cells.iter().map(|&(x, y)| (mirror * x, y)).collect();
            for turns in 1..=4 {
                image = normalized(image.iter().map(|&(x, y)| (y, -x)).collect());
                if (self.turns || turns == 4) && !found.contains(&image) {
                    found.push(image.clone());
                }
            }
        }
        found
    }
}

impl FromStr for Piece {
    type Err = PieceError;

    fn from_str(text: &str) -> Result<Self, PieceError> {
        let named = NAMED_SHAPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        let cells = match (named, rectangle_size(text)) {
            (Some((_, drawing)), _) => drawn_cells(drawing)?,
            (None, Some((width, height))) => {
                check_size(u64::from(width) * u64::from(height))?;
                (0..width as i32).flat_map(|x| (0..height as i32).map(move |y| (x, y))).collect()
            }
            _ if text.contains(['#', '/']) || !text.contains(char::is_alphanumeric) => drawn_cells(text)?,
            _ => return Err(PieceError::UnknownName),
        };
        let cells = normalized(cells);
        if !is_connected(&cells) {
            return Err(PieceError::Disconnected);
        }
        Ok(Self { text: text.to_owned(), cells, turns: true, flips: true })
    }
}

/// The name or drawing that the piece was parsed from.
impl fmt::Display for Piece {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.text)
    }
}

fn rectangle_size(text: &str) -> Option<(u32, u32)> {
    let (width, height) = text.split_once(['x', 'X', '×'])?;
    width.parse().ok().zip(height.parse().ok())
}

fn check_size(cells: u64) -> Result<(), PieceError> {
    match cells {
        0 => Err(PieceError::Empty),
        _ if cells > MAX_TILES as u64 => Err(PieceError::TooLarge(cells)),
        _ => Ok(()),
    }
}

fn drawn_cells(drawing: &str) -> Result<Vec<Cell>, PieceError> {
    if let Some(mark) = drawing.chars().find(|&mark| mark != '/' && is_drawn_cell(mark).is_none()) {
        return Err(PieceError::BadMark(mark));
    }
    check_size(drawing.matches('#').count() as u64)?;
    let rows = (0..).zip(drawing.split('/'));
    Ok(rows.flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| (x as i32, y))).collect())
}

/// Moves the cells to touch both axes, and sorts them.
fn normalized(mut cells: Vec<Cell>) -> Vec<Cell> {
    let (left, top) =
        cells.iter().fold((i32::MAX, i32::MAX), |(left, top), &(x, y)| (left.min(x), top.min(y)));
    cells.iter_mut().for_each(|(x, y)| (*x, *y) = (*x - left, *y - top));
    cells.sort_unstable();
    cells
}

fn is_connected(sorted_cells: &[Cell]) -> bool {
    let mut is_reached = vec![false; sorted_cells.len()];
    let mut waiting = vec![sorted_cells[0]];
    while let Some(cell @ (x, y)) = waiting.pop() {
        if let Ok(index) = sorted_cells.binary_search(&cell)
            && !std::mem::replace(&mut is_reached[index], true)
        {
            waiting.extend(STEPS.map(|(dx, dy)| (x + dx, y + dy)));
        }
    }
    !is_reached.contains(&false)
}

pub(super) fn translate(pieces: &[Piece]) -> Result<(TileSet, Vec<Origin>), RulesError> {
    let needed: u64 =
        pieces.iter().map(|piece| (piece.orientations().len() * piece.cells.len()) as u64).sum();
    if needed > MAX_TILES as u64 {
        return Err(RulesError::TooManyTiles(needed));
    }
    let (mut orientations, mut origins) = (Vec::new(), Vec::new());
    for (item, piece) in (0..).zip(pieces) {
        for cells in piece.orientations() {
            let anchor = cells.iter().min_by_key(|&&(x, y)| (y, x));
            origins.extend(cells.iter().map(|cell| Origin { item, is_anchor: Some(cell) == anchor }));
            orientations.push(cells);
        }
    }
    let tiles = orientations.iter().enumerate().flat_map(|(number, cells)| {
        cells.iter().map(move |&(x, y)| {
            STEPS.map(|(dx, dy)| match cells.binary_search(&(x + dx, y + dy)) {
                Ok(_) => format!("{number}:{},{}", 2 * x + dx, 2 * y + dy),
                Err(_) => "0".to_owned(),
            })
        })
    });
    Ok((TileSet::new(tiles)?, origins))
}
