//! From the text of a problem file to a [`Problem`].

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::values::{Border, ColorName, NamedTile, Natural, Position, Tiles};
use crate::wang::builtin::{self, UnknownSet};
use crate::wang::{
    Color, EdgeRun, Problem, Region, RegionBuilder, RegionError, Side, TileId, TileSet, TileSetError,
};

/// Why a text is not a problem file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum ProblemFileError {
    #[error("expected a JSON object: the file must start with `{{`, and have tiles, width and height")]
    NotAnObject,
    /// Bad JSON, an unknown key or a value of the wrong kind, with its place.
    #[error("{0}")]
    Json(String),
    #[error("tiles: {0}")]
    UnknownSet(#[from] UnknownSet),
    #[error("tiles: {0}")]
    Tiles(#[from] TileSetError),
    #[error("order: expected each of the letters N, E, S and W once, as in \"NESW\" or \"ENWS\"")]
    BadOrder,
    #[error("order: it describes a list of tiles, and cannot rearrange a built-in set")]
    OrderOfBuiltin,
    #[error("{side}: the list has {found} entries, but that side of the box is {expected} long")]
    BorderLength { side: Side, found: u64, expected: u32 },
    #[error("pins[{pin}]: there is no tile {tile}; the set has {count} tile(s), numbered from 0")]
    UnknownTile { pin: usize, tile: u32, count: usize },
    #[error(transparent)]
    Region(#[from] RegionError),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProblemFile<'a> {
    #[serde(borrow)]
    tiles: Tiles<'a>,
    order: Option<String>,
    width: Natural,
    height: Natural,
    north: Option<Border<'a>>,
    east: Option<Border<'a>>,
    south: Option<Border<'a>>,
    west: Option<Border<'a>>,
    holes: Option<Vec<Position>>,
    edges: Option<Vec<Edge<'a>>>,
    pins: Option<Vec<Pin>>,
    #[serde(rename = "comment")]
    _comment: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an edge: an object with x, y, side and color")]
struct Edge<'a> {
    x: Natural,
    y: Natural,
    side: Side,
    #[serde(borrow)]
    color: ColorName<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a pin: an object with x, y and tiles")]
struct Pin {
    x: Natural,
    y: Natural,
    tiles: Vec<Natural>,
}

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
        // serde would also take a list of the values in order.
        if !text.trim_start().starts_with('{') {
            return Err(ProblemFileError::NotAnObject);
        }
        let file: ProblemFile<'_> = serde_json::from_str(text).map_err(|error| explain(text, &error))?;
        let tiles = tile_set(file.tiles, file.order.as_deref())?;
        let palette = Palette::new(&tiles);
        let bounds = Region::rectangle(file.width.0, file.height.0)?;

        let mut region = bounds.clone().into_builder();
        for (side, border) in Side::ALL.into_iter().zip([file.north, file.east, file.south, file.west]) {
            region = match border {
                None => region,
                Some(Border::Uniform(name)) => region.border(side, palette.color(&name)),
                Some(Border::Runs(runs)) => add_border_list(region, &bounds, side, &runs, &palette)?,
            };
        }
        for Position([x, y]) in file.holes.into_iter().flatten() {
            region = region.hole(x.0, y.0);
        }
        for edge in file.edges.into_iter().flatten() {
            region = region.edge(edge.x.0, edge.y.0, edge.side, palette.color(&edge.color));
        }
        for (index, pin) in file.pins.into_iter().flatten().enumerate() {
            if let Some(&Natural(tile)) = pin.tiles.iter().find(|tile| tile.0 as usize >= tiles.len()) {
                return Err(ProblemFileError::UnknownTile { pin: index, tile, count: tiles.len() });
            }
            region = region.pin(pin.x.0, pin.y.0, pin.tiles.iter().map(|tile| tile.0 as TileId));
        }
        Ok(Self { region: region.build()?, tiles })
    }
}

/// Adds the key at fault to `error`. Tracking keys is slow, so only a bad file is read that way.
fn explain(text: &str, error: &serde_json::Error) -> ProblemFileError {
    let place = format!("line {}, column {}", error.line(), error.column());
    let message = error.to_string();
    let cause = printable(message.rsplit_once(" at line ").map_or(&message, |(cause, _)| cause));
    let mut json = serde_json::Deserializer::from_str(text);
    let tracked = error.is_data().then(|| serde_path_to_error::deserialize::<_, ProblemFile<'_>>(&mut json));
    ProblemFileError::Json(match tracked {
        Some(Err(tracked)) if tracked.path().iter().len() > 0 => {
            format!("{place}: {}: {cause}", printable(&tracked.path().to_string()))
        }
        Some(_) => format!("{place}: {cause}"),
        None => format!("{place}: not valid JSON: {cause}"),
    })
}

/// Text that quotes a file, cut short and without control characters.
fn printable(text: &str) -> String {
    text.chars().take(300).map(|c| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c }).collect()
}

fn tile_set(tiles: Tiles<'_>, order: Option<&str>) -> Result<TileSet, ProblemFileError> {
    let order = order.unwrap_or("NESW").to_ascii_uppercase();
    let places = match ['N', 'E', 'S', 'W'].map(|side| order.find(side)) {
        [Some(north), Some(east), Some(south), Some(west)] if order.len() == 4 => [north, east, south, west],
        _ => return Err(ProblemFileError::BadOrder),
    };
    match tiles {
        Tiles::Builtin(name) if order == "NESW" => Ok(builtin::tile_set(&name)?),
        Tiles::Builtin(_) => Err(ProblemFileError::OrderOfBuiltin),
        Tiles::Listed(tiles) => {
            Ok(TileSet::new(tiles.iter().map(|NamedTile(colors)| places.map(|place| &colors[place])))?)
        }
    }
}

fn add_border_list(
    mut region: RegionBuilder,
    bounds: &Region,
    side: Side,
    runs: &[(Option<ColorName<'_>>, u32)],
    palette: &Palette<'_>,
) -> Result<RegionBuilder, ProblemFileError> {
    let border = super::BoxSide::new(bounds, side);
    let found = runs.iter().map(|&(_, len)| u64::from(len)).sum();
    if found != u64::from(border.len) {
        return Err(ProblemFileError::BorderLength { side, found, expected: border.len });
    }
    let mut start = 0;
    for &(ref name, len) in runs {
        if let Some(name) = name {
            let (x, y) = border.position(start);
            region = region.edge_run(EdgeRun { x, y, len, side, color: palette.color(name) });
        }
        start += len;
    }
    Ok(region)
}

/// The numbers of a set's colours.
struct Palette<'a>(FxHashMap<ColorName<'a>, Color>);

impl<'a> Palette<'a> {
    fn new(tiles: &'a TileSet) -> Self {
        Self(super::color_names(tiles).zip(0..).collect())
    }

    /// All the colours that no tile has share the first unused number: each is equally impossible.
    fn color(&self, name: &ColorName<'_>) -> Color {
        self.0.get(name).copied().unwrap_or(self.0.len() as Color)
    }
}
