//! A list of tiles as people type or paste it: in brackets, or as a table. `docs/files.md` states the grammar.
//! Any four words could be a tile, so whatever falls outside that grammar is refused, and never guessed at.

mod brackets;
mod error;
mod table;
mod tokens;

use error::TileListCause as Cause;
pub use error::{TileListCause, TileListError};
use tokens::{Token, next_token, plain_character};

use super::{SideOrder, printable};
use crate::collections::ClaimedVec;
use crate::limits::Memory;
use crate::wang::{MAX_TILES, TileSet, TileSetError};

/// Even an object with each value on a line of its own has fewer than this many for each tile.
const MOST_TOKENS: usize = 32 * MAX_TILES;

/// A line of a table, or what a pair of brackets holds.
#[derive(Default)]
struct Row {
    line: usize,
    cells: Vec<String>,
    /// The name of each cell, if the row is an object.
    keys: Vec<String>,
    /// Whether each cell may be a whole tile, written as a word of four letters.
    may_be_words: bool,
    /// Whether an empty cell was left blank. In brackets it is a colour, since it needs quotes.
    is_in_table: bool,
}

impl Row {
    fn push(&mut self, cell: String) -> Result<(), TileSetError> {
        self.cells.push(cell);
        if self.cells.len() > MAX_TILES { Err(TileSetError::TooManyTiles) } else { Ok(()) }
    }
}

/// Adds a row unless it is empty, or a tile for each of its words as slabbe writes them.
fn push_row(rows: &mut Vec<Row>, row: Row) -> Result<(), TileListError> {
    let are_words =
        row.may_be_words && row.keys.is_empty() && row.cells.iter().all(|cell| cell.chars().count() == 4);
    let spelled = |word: &String| Row {
        line: row.line,
        cells: word.chars().map(String::from).collect(),
        ..Row::default()
    };
    match row.cells.len() {
        0 => {}
        _ if row.is_in_table && row.cells.iter().all(String::is_empty) => {}
        4 if are_words => return Err(Cause::AmbiguousWords.at(row.line)),
        _ if are_words => rows.extend(row.cells.iter().map(spelled)),
        // Names, an id and a weight need no more than this, and wider rows are not worth their memory.
        count @ 17.. => return Err(Cause::Count(count).at(row.line)),
        _ => rows.push(row),
    }
    // One row more may be a heading.
    if rows.len() > MAX_TILES + 1 { Err(TileSetError::TooManyTiles.into()) } else { Ok(()) }
}

/// As in a problem file, `1.0` and `1E+00` are the colour `1`. Array libraries write whole numbers that way.
fn number_spelled_once(word: &str) -> String {
    let is_float = word.contains('.') || word.to_lowercase().contains("e+");
    match word.parse::<f64>() {
        Ok(number) if is_float && number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).to_string(),
        _ => word.to_owned(),
    }
}

/// What the cells of a row stand for.
#[derive(Clone, Copy)]
struct Columns {
    count: usize,
    /// The four columns of colours, from the left, and the sides that they are.
    colors: [usize; 4],
    order: Option<SideOrder>,
    weight: Option<usize>,
}

impl Columns {
    /// The columns with these names, or `None` if fewer than four of them name a side.
    fn named(names: &[String]) -> Option<Result<Self, Cause>> {
        let (mut letters, mut colors, mut weight, mut unknown) = (String::new(), Vec::new(), None, None);
        for (column, name) in names.iter().enumerate() {
            match name.to_lowercase().as_str() {
                "n" | "north" | "t" | "top" | "u" | "up" => letters.push('N'),
                "e" | "east" | "r" | "right" => letters.push('E'),
                "s" | "south" | "b" | "bottom" | "d" | "down" => letters.push('S'),
                "w" | "west" | "l" | "left" => letters.push('W'),
                "weight" | "weights" if weight.is_none() => weight = Some(column),
                "" | "id" | "index" | "name" | "tile" | "number" | "comment" | "note" => {}
                _ => unknown = unknown.or(Some(name)),
            }
            colors.resize(letters.len(), column);
        }
        let columns = Self {
            count: names.len(),
            order: Some(letters.parse().ok()?),
            colors: colors.try_into().ok()?,
            weight,
        };
        Some(unknown.map_or(Ok(columns), |name| Err(Cause::UnknownColumn(printable(name)))))
    }

    /// The north, east, south and west colour of a row, and its weight.
    fn read(self, row: &Row, order: SideOrder) -> Result<([&String; 4], Option<f64>), Cause> {
        match (row.cells.len(), self.order) {
            (found, _) if found == self.count => {}
            (found, Some(_)) => return Err(Cause::UnlikeHeading(found, self.count)),
            (found @ (5 | 6), None) => return Err(Cause::ExtraColumns(found)),
            (found, None) => return Err(Cause::Count(found)),
        }
        if let Some(column) =
            self.colors.into_iter().find(|&column| row.is_in_table && row.cells[column].is_empty())
        {
            return Err(Cause::EmptyCell(column + 1));
        }
        let weight = self.weight.map(|column| &row.cells[column]);
        let weight = weight.map(|text| text.parse().map_err(|_| Cause::BadWeight(printable(text))));
        Ok((order.arrange(&self.colors).map(|&column| &row.cells[column]), weight.transpose()?))
    }
}

impl TileSet {
    /// Reads four colours for each tile, from a table or from a list in brackets. `order` is needed unless the
    /// list names the sides.
    ///
    /// ```
    /// use wangbench::wang::TileSet;
    /// let tiles = TileSet::from_list("tiles = [(2, 4, 2, 1), (2, 2, 2, 0)]", Some("ENWS".parse()?))?;
    /// assert_eq!(tiles, TileSet::new([[4, 2, 1, 2], [2, 2, 0, 2]])?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_list(text: &str, order: Option<SideOrder>) -> Result<Self, TileListError> {
        let mut rows = read_rows(text)?;
        let columns = take_heading(&mut rows, order)?;
        let (mut tiles, mut weights) = (Vec::new(), Vec::new());
        for row in &rows {
            let unknown = || Cause::UnknownColumn(printable(&row.keys.join(", ")));
            let named =
                (!row.keys.is_empty()).then(|| Columns::named(&row.keys).unwrap_or_else(|| Err(unknown())));
            let columns = named.unwrap_or(Ok(columns)).map_err(|cause| cause.at(row.line))?;
            let order = columns.order.or(order).ok_or(TileListError::NoOrder)?;
            let (tile, weight) = columns.read(row, order).map_err(|cause| cause.at(row.line))?;
            tiles.push(tile);
            weights.extend(weight);
        }
        let names_in =
            |tile: &[&String; 4]| tile.iter().filter(|color| color.parse::<f64>().is_err()).count();
        let mut with_names = tiles.iter().zip(&rows).filter(|(tile, _)| names_in(tile) > 0);
        match (with_names.next(), with_names.next()) {
            _ if tiles.is_empty() => Err(TileListError::Empty),
            (Some((tile, row)), None) if tiles.len() > 2 && names_in(tile) > 2 => {
                Err(Cause::UnlikeTiles.at(row.line))
            }
            _ if weights.is_empty() => Ok(Self::new(tiles)?),
            _ => Ok(Self::new(tiles)?.with_weights(weights)?),
        }
    }
}

/// The rows of a list in brackets if the text has a bracket, and otherwise those of a table.
fn read_rows(text: &str) -> Result<Vec<Row>, TileListError> {
    let memory = Memory::default();
    // The text is copied here, then without its comments for a table, and then word by word into the rows.
    let _copies = memory.claim(3 * text.len() as u64)?;
    let mut plain = String::with_capacity(text.len());
    plain.extend(text.chars().filter_map(plain_character));
    let (mut tokens, mut lines) = (ClaimedVec::new(&memory), ClaimedVec::new(&memory));
    for (number, line) in (1..).zip(plain.lines().flat_map(|line| line.split('\r'))) {
        let mut rest = line.strip_prefix("....:").unwrap_or(line);
        let tokens_before = tokens.len();
        while let Some(token) = next_token(&mut rest).map_err(|cause| cause.at(number))? {
            if tokens.len() > MOST_TOKENS {
                return Err(TileSetError::TooManyTiles.into());
            }
            tokens.push((number, token))?;
        }
        if tokens[tokens_before..].iter().any(|&(_, token)| token != Token::RowEnd) {
            tokens.push((number, Token::RowEnd))?;
            lines.push((number, &line[..line.len() - rest.len()]))?;
        }
    }
    if tokens.iter().any(|&(_, token)| matches!(token, Token::Open | Token::Close)) {
        return brackets::rows(&tokens);
    }
    // The rule under a Markdown heading may have colons.
    match tokens
        .iter()
        .find(|(_, token)| matches!(token, Token::Key(key) if key.contains(|mark| mark != '-')))
    {
        Some(&(line, _)) => Err(Cause::NotAColor.at(line)),
        None if lines.is_empty() => Err(TileListError::Empty),
        None => table::rows(&lines),
    }
}

/// Removes a first row that names the four sides, and its repeats. Returns the columns of the other rows.
fn take_heading(rows: &mut Vec<Row>, order: Option<SideOrder>) -> Result<Columns, TileListError> {
    let are_letters = rows.first().is_some_and(|row| row.cells.iter().all(|name| name.len() == 1));
    // Four letters that stand over nothing can only be a tile.
    let first = rows.first().filter(|row| row.keys.is_empty() && !(are_letters && rows.len() == 1));
    let Some(columns) = first.and_then(|row| Columns::named(&row.cells)) else {
        return Ok(Columns { count: 4, colors: [0, 1, 2, 3], order: None, weight: None });
    };
    let heading = rows.remove(0);
    let columns = columns.map_err(|cause| cause.at(heading.line))?;
    rows.retain(|row| row.cells != heading.cells);
    let mut colors = rows.iter().flat_map(|row| &row.cells);
    let are_colors = heading.cells.iter().all(|name| colors.clone().any(|color| color == name));
    if are_letters && (are_colors || colors.all(|color| heading.cells.contains(color))) {
        return Err(Cause::AmbiguousHeading.at(heading.line));
    }
    if order.is_some_and(|order| Some(order) != columns.order) {
        Err(Cause::OtherOrder.at(heading.line))
    } else {
        Ok(columns)
    }
}
