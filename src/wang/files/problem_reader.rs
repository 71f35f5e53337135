//! From the text of a problem file to a [`Problem`].

use serde::Deserializer;

use super::keys::{Keys, Wanted};
use super::lists::{NameId, SideColors};
use super::values::{NamedTile, Symbols, Tiles};
use super::{BadOrder, BoxSide, SideOrder, printable};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::wang::builtin::{self, UnknownSet};
use crate::wang::region::Draft;
use crate::wang::{
    Color, EdgeRun, GivenError, Problem, Region, RegionError, Rules, RulesError, Shift, Side, TileSet,
    TileSetError,
};

/// This many colours that are on no tile keep their names. Any more share one number.
const MOST_ABSENT_COLORS: usize = 256;

/// Why a text is not a problem file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProblemFileError {
    /// The text does not start with `{`.
    #[error(
        "expected a JSON object: the file must start with `{{`, and have keys such as tiles, width and height"
    )]
    NotAnObject,
    /// Bad JSON, an unknown key or a value of the wrong kind, with its place.
    #[error("{0}")]
    Json(String),
    /// Two keys exclude each other.
    #[error("`{0}` cannot stand beside `{1}`: {2}")]
    Conflict(&'static str, &'static str, &'static str),
    /// The first key has no meaning without the second.
    #[error("`{0}` needs the key `{1}`")]
    NeedsKey(&'static str, &'static str),
    /// `pieces`, `symbols` or `forbidden` cannot be translated.
    #[error(transparent)]
    Rules(#[from] RulesError),
    /// `given` does not suit the symbols or the region.
    #[error(transparent)]
    Given(#[from] GivenError),
    /// The problem does not fit the memory.
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
    /// `tiles` is a name, but not that of a built-in set.
    #[error("tiles: {0}")]
    UnknownSet(#[from] UnknownSet),
    /// `tiles` is past a limit.
    #[error("tiles: {0}")]
    Tiles(#[from] TileSetError),
    /// `weights` does not suit the tiles.
    #[error("weights: {0}")]
    Weights(TileSetError),
    /// `order` does not name the four sides.
    #[error("order: {BadOrder}")]
    BadOrder,
    /// `order` stands beside the name of a built-in set.
    #[error("order: it describes a list of tiles, and cannot rearrange a built-in set")]
    OrderOfBuiltin,
    /// The list of a side's colours is too short or too long.
    #[error("{side}: the list has {found} entries, but that side of the box is {expected} long")]
    BorderLength {
        /// The side of the box.
        side: Side,
        /// The length of the list.
        found: u64,
        /// The length of the side.
        expected: u32,
    },
    /// A pin lists a number that is no tile's.
    #[error("pins[{pin}]: there is no tile {tile}; the set has {count} tile(s), numbered from 0")]
    UnknownTile {
        /// The pin's index.
        pin: usize,
        /// The number.
        tile: u32,
        /// The number of tiles in the set.
        count: usize,
    },
    /// The size, or the place of a hole, edge or pin, is impossible.
    #[error(transparent)]
    Region(#[from] RegionError),
}

/// No key on the left may stand beside one on the right, for the reason given.
const CONFLICTS: [(&[&str], &[&str], &str); 5] = [
    (&["pieces", "symbols"], &["tiles"], "a problem has tiles, or pieces, or symbols"),
    (&["symbols"], &["pieces"], "a problem has tiles, or pieces, or symbols"),
    (&["width", "height", "holes"], &["board"], "the board gives the size and the holes"),
    (&["order"], &["pieces", "symbols"], "it describes a list of tiles"),
    (
        &["border", "north", "east", "south", "west", "edges"],
        &["pieces", "symbols"],
        "those have no colours, and keep inside the region by themselves; `wangbench reduce` prints them as \
         plain tiles, whose colours you can prescribe",
    ),
];

impl Problem {
    /// Reads the text of a problem file. [`Input::read`](crate::input::Input::read) reads the file itself.
    ///
    /// ```
    /// let text = r#"{"tiles": "cohen", "width": 3, "height": 2, "north": 0, "holes": [[2, 1]]}"#;
    /// let problem = wangbench::wang::Problem::from_json(text)?;
    /// assert_eq!((problem.tiles.len(), problem.region.active_cells()), (8, 5));
    /// # Ok::<(), wangbench::wang::ProblemFileError>(())
    /// ```
    pub fn from_json(text: &str) -> Result<Self, ProblemFileError> {
        Self::from_json_in(text, &Memory::default())
    }

    /// Like [`from_json`](Self::from_json), with what it builds claimed from `memory` until it is done.
    pub fn from_json_in(text: &str, memory: &Memory) -> Result<Self, ProblemFileError> {
        let mut keys = parse(text, Wanted::Problem, memory)?;
        let tiles = keys.tile_set()?;
        keys.into_problem(tiles)
    }

    /// Like [`from_json`](Self::from_json), for the same keys in any other format that serde reads. `tiles`, if
    /// given, takes the place of the keys `tiles`, `order` and `weights`.
    pub fn from_keys<'de, Source>(tiles: Option<&TileSet>, source: Source) -> Result<Self, Source::Error>
    where
        Source: Deserializer<'de, Error: From<ProblemFileError>>,
    {
        let mut keys = read(source, if tiles.is_some() { Wanted::Region } else { Wanted::Problem })?;
        let tiles = match tiles {
            Some(tiles) => keys.check_combination(&["tiles"]).map(|()| tiles.clone().plain())?,
            None => keys.tile_set()?,
        };
        Ok(keys.into_problem(tiles)?)
    }
}

impl TileSet {
    /// Reads the tiles and weights of a problem file, whose size may be missing. Pieces and symbols give their
    /// [plain](Self::plain) tiles.
    pub fn from_json(text: &str) -> Result<Self, ProblemFileError> {
        parse(text, Wanted::TileSet, &Memory::default())?.tile_set().map(Self::plain)
    }

    /// Like [`from_json`](Self::from_json), for a line of a batch, which may have an `id`.
    pub(crate) fn from_batch_line(line: &str) -> Result<Self, ProblemFileError> {
        parse(line, Wanted::BatchLine, &Memory::default())?.tile_set().map(Self::plain)
    }

    /// Like [`from_json`](Self::from_json), for the same keys in any other format that serde reads.
    pub fn from_keys<'de, Source>(source: Source) -> Result<Self, Source::Error>
    where
        Source: Deserializer<'de, Error: From<ProblemFileError>>,
    {
        Ok(read(source, Wanted::TileSet)?.tile_set()?.plain())
    }
}

fn read<'de, Source>(source: Source, wanted: Wanted) -> Result<Keys<'de>, Source::Error>
where
    Source: Deserializer<'de, Error: From<ProblemFileError>>,
{
    let mut keys = Keys::new(wanted, &Memory::default());
    match (keys.read(source), keys.shortage) {
        (_, Some(shortage)) => Err(ProblemFileError::Memory(shortage).into()),
        (read, None) => read.map(|()| keys),
    }
}

fn parse<'a>(text: &'a str, wanted: Wanted, memory: &Memory) -> Result<Keys<'a>, ProblemFileError> {
    if !text.trim_start().starts_with('{') {
        return Err(ProblemFileError::NotAnObject);
    }
    let (mut keys, mut json) = (Keys::new(wanted, memory), serde_json::Deserializer::from_str(text));
    match (keys.read(&mut json).and_then(|()| json.end()), keys.shortage) {
        (_, Some(shortage)) => Err(shortage.into()),
        (Ok(()), None) => Ok(keys),
        (Err(error), None) => {
            drop(keys);
            Err(explain(text, &error, Keys::new(wanted, memory)))
        }
    }
}

/// Adds the key at fault to `error`. Tracking keys is slow, so only a bad file is read that way, into `fresh`.
fn explain<'a>(text: &'a str, error: &serde_json::Error, mut fresh: Keys<'a>) -> ProblemFileError {
    let place = format!("line {}, column {}", error.line(), error.column());
    let message = error.to_string();
    let cause = printable(message.rsplit_once(" at line ").map_or(&message, |(cause, _)| cause));
    if !error.is_data() {
        return ProblemFileError::Json(format!("{place}: not valid JSON: {cause}"));
    }
    let (mut json, mut track) = (serde_json::Deserializer::from_str(text), serde_path_to_error::Track::new());
    _ = fresh.read(serde_path_to_error::Deserializer::new(&mut json, &mut track));
    ProblemFileError::Json(match track.path() {
        path if path.iter().len() > 0 => format!("{place}: {}: {cause}", printable(&path.to_string())),
        _ => format!("{place}: {cause}"),
    })
}

impl Keys<'_> {
    /// Refuses keys that do not go together. Those in `implied` count as present.
    fn check_combination(&self, implied: &[&str]) -> Result<(), ProblemFileError> {
        let first_present =
            |keys: &[&'static str]| keys.iter().copied().find(|key| self.has(key) || implied.contains(key));
        for (these, those, reason) in CONFLICTS {
            if let Some((one, other)) = first_present(these).zip(first_present(those)) {
                return Err(ProblemFileError::Conflict(one, other, reason));
            }
        }
        match first_present(&["forbidden", "given"]) {
            Some(key) if !self.has("symbols") => Err(ProblemFileError::NeedsKey(key, "symbols")),
            _ => Ok(()),
        }
    }

    /// The tiles, however they are stated.
    fn tile_set(&mut self) -> Result<TileSet, ProblemFileError> {
        self.check_combination(&[])?;
        let (weights, memory) = (self.has("weights").then_some(&self.weights[..]), self.region.memory());
        let rules = match (&self.tiles, &self.symbols) {
            (Some(tiles), _) => return listed_tiles(tiles, self.order.as_deref(), weights),
            (_, Some(Symbols(symbols))) => {
                Rules::Symbols(Shift::new_in(symbols, self.forbidden.iter(), memory)?)
            }
            (None, None) => Rules::Pieces(std::mem::take(&mut self.pieces)),
        };
        Ok(rules.translate(weights, memory)?)
    }

    fn into_problem(mut self, tiles: TileSet) -> Result<Problem, ProblemFileError> {
        if self.has("board") {
            self.region.draw_board(self.board.iter())?;
        }
        let has_given = self.has("given");
        let Self { mut region, names, border, sides, edges, given, record_pins, .. } = self;
        Region::rectangle(region.width, region.height)?;
        if let Some(&(pin, tile)) = record_pins.iter().find(|&&(_, tile)| tile as usize >= tiles.len()) {
            return Err(ProblemFileError::UnknownTile { pin, tile, count: tiles.len() });
        }

        let memory = region.memory().clone();
        let colors =
            ClaimedVec::collect(names.iter().map(|name| color_named(name, &tiles, &mut region)), &memory)?;
        let color = |name: NameId| colors[name as usize];
        region.outline = match tiles.translation() {
            Some(translation) => translation.rules().outline(),
            None => [border.map(color); 4],
        };
        for (side, colors) in Side::ALL.into_iter().zip(sides) {
            colors.map(|colors| add_side(&mut region, side, &colors, color)).transpose()?;
        }
        edges.iter().try_for_each(|edge| region.add_edge(edge.x, edge.y, edge.side, color(edge.color)))?;
        drop(edges);

        let problem = Problem { tiles, region: region.finish()? };
        Ok(if has_given { problem.with_given_in(given.iter(), &memory)? } else { problem })
    }
}

fn listed_tiles(
    tiles: &Tiles<'_>,
    order: Option<&str>,
    weights: Option<&[f64]>,
) -> Result<TileSet, ProblemFileError> {
    let order =
        order.map_or(Ok(SideOrder::NESW), str::parse).map_err(|BadOrder| ProblemFileError::BadOrder)?;
    let tiles = match tiles {
        Tiles::Builtin(name) if order == SideOrder::NESW => builtin::tile_set(name)?,
        Tiles::Builtin(_) => return Err(ProblemFileError::OrderOfBuiltin),
        Tiles::Listed(tiles) => TileSet::new(tiles.iter().map(|NamedTile(colors)| order.arrange(colors)))?,
    };
    match weights {
        Some(weights) => tiles.with_weights(weights).map_err(ProblemFileError::Weights),
        None => Ok(tiles),
    }
}

/// The colour with this name. One that no tile has gets a number after theirs, and `region` keeps its name.
fn color_named(name: &str, tiles: &TileSet, region: &mut Draft) -> Color {
    tiles.color(name).unwrap_or_else(|| {
        let unused = (tiles.color_count() + region.absent_colors.len()) as Color;
        if region.absent_colors.len() < MOST_ABSENT_COLORS {
            region.absent_colors.insert(unused, name.to_owned());
        }
        unused
    })
}

fn add_side(
    region: &mut Draft,
    side: Side,
    colors: &SideColors,
    color: impl Fn(NameId) -> Color,
) -> Result<(), ProblemFileError> {
    let border = BoxSide::new(region.width, region.height, side);
    let runs = match colors {
        &SideColors::Uniform(name) => &[(Some(name), border.len)],
        SideColors::Runs(runs) => &runs[..],
    };
    let found = runs.iter().map(|&(_, len)| u64::from(len)).sum();
    if found != u64::from(border.len) {
        return Err(ProblemFileError::BorderLength { side, found, expected: border.len });
    }
    let mut start = 0;
    for &(name, len) in runs {
        if let Some(name) = name {
            let (x, y) = border.position(start);
            region.add_edge_run(EdgeRun { x, y, len, side, color: color(name) })?;
        }
        start += len;
    }
    Ok(())
}
