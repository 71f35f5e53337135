//! Pictures of tile sets, regions and tilings.

mod board;
mod overview;
mod palette;
mod view;
mod wiring;

use overview::Overview;
use palette::Palette;
use view::View;
pub use view::Window;
use wiring::Wiring;

use super::drawing::{Anchor, Drawing, Font, Rgb};
use super::text::{counted, grouped, rounded};
use crate::formula::Formula;
use crate::reduction::{self, Reduction, TILE_NAMES};
use crate::wang::{Color, Fault, Problem, Region, RegionError, Side, TileId, TileSet, Tiling, verify};

/// Legends and captions may be this wide, however narrow the region.
const LEAST_TEXT_WIDTH: f32 = 640.0;
const SHEET_TILE: f32 = 56.0;

/// Why there is no picture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum PictureError {
    #[error("a window is X,Y,W,H: four whole numbers, with a width and height of at least 1")]
    MalformedWindow,
    #[error("the window {window} lies outside the region, which is {width}×{height}")]
    WindowOutside { window: Window, width: u32, height: u32 },
    #[error("the tiling belongs to another problem: {0}")]
    ForeignTiling(Fault),
    #[error(transparent)]
    Region(#[from] RegionError),
}

/// A finished picture. Its size is bounded, however large the region.
///
/// ```
/// use wangbench::report::Picture;
/// let tiles = wangbench::wang::TileSet::new([["a", "b", "a", "b"]])?;
/// assert!(Picture::of_tile_set(&tiles).svg().contains("1 tile, 2 colours"));
/// # Ok::<(), wangbench::wang::TileSetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Picture {
    title: String,
    drawing: Drawing,
}

impl Picture {
    /// The numbered tiles and a legend of their colours.
    pub fn of_tile_set(tiles: &TileSet) -> Self {
        let palette = palette_of(tiles);
        let width = (90.0 * (tiles.len() as f32).sqrt()).clamp(860.0, 2400.0);
        let title = format!("{}, {}", counted(tiles.len(), "tile"), counted(tiles.color_count(), "colour"));
        let mut drawing = Drawing::label(&title, Font::TITLE);
        drawing.append(tile_sheet(&palette, width), 14.0);
        drawing.append(legend(color_entries(&palette).collect(), width), 16.0);
        Self { title, drawing }
    }

    /// A tiling or, without one, the region and the tile set. An invalid tiling is drawn too, with
    /// its first fault named.
    pub fn of_problem(
        problem: &Problem,
        tiling: Option<&Tiling>,
        window: Option<Window>,
    ) -> Result<Self, PictureError> {
        let view = View::new(&problem.region, window, 0.0)?;
        Ok(Scene { problem, tiling, fault: first_fault(problem, tiling)?, view, wiring: None }.picture())
    }

    /// As [`of_problem`](Self::of_problem) for a formula's region, with its variables, signals,
    /// crossings and clauses.
    pub fn of_formula(
        formula: &Formula,
        tiling: Option<&Tiling>,
        window: Option<Window>,
    ) -> Result<Self, PictureError> {
        let reduction = &Reduction::new(formula)?;
        let problem = &reduction.problem;
        let view = View::new(&problem.region, window, wiring::LABELLED_ROW + 2.0)?;
        let fault = first_fault(problem, tiling)?;
        let assignment = tiling.filter(|_| fault.is_none()).and_then(reduction::read_assignment);
        let wiring = Some(Wiring { formula, reduction, assignment });
        Ok(Scene { problem, tiling, fault, view, wiring }.picture())
    }

    /// The text of an SVG file.
    pub fn svg(&self) -> String {
        self.drawing.svg("t", &self.title).into_string() + "\n"
    }

    /// The bytes of a PNG file.
    pub fn png(&self) -> Vec<u8> {
        self.drawing.png()
    }
}

fn first_fault(problem: &Problem, tiling: Option<&Tiling>) -> Result<Option<Fault>, PictureError> {
    match tiling.and_then(|tiling| verify(&problem.tiles, &problem.region, tiling).err()) {
        Some(fault @ Fault::WrongSize { .. }) => Err(PictureError::ForeignTiling(fault)),
        fault => Ok(fault),
    }
}

fn is_reduction_set(tiles: &TileSet) -> bool {
    *tiles == reduction::tile_set()
}

fn palette_of(tiles: &TileSet) -> Palette<'_> {
    if is_reduction_set(tiles) { Palette::for_formulas(tiles) } else { Palette::new(tiles) }
}

/// Everything that a picture of a region shows.
struct Scene<'a> {
    problem: &'a Problem,
    tiling: Option<&'a Tiling>,
    fault: Option<Fault>,
    view: View,
    wiring: Option<Wiring<'a>>,
}

impl Scene<'_> {
    fn picture(&self) -> Picture {
        let palette = palette_of(&self.problem.tiles);
        let mut board = match self.view.tile_size {
            Some(size) => board::draw(&self.view, size, &palette, &self.problem.region, self.tiling),
            None => self.overview(&palette),
        };
        if let Some(wiring) = self.visible_wiring() {
            wiring.draw(&self.view, &mut board);
        }
        self.mark_fault(&mut board);
        self.view.add_rulers(&mut board);

        let width = board.bounds().width().max(LEAST_TEXT_WIDTH);
        let title = self.title();
        let mut drawing = Drawing::label(&title, Font::TITLE);
        for note in self.notes() {
            drawing.append(Drawing::paragraph(&note, width, Font::BODY), 6.0);
        }
        drawing.append(board, 12.0);
        drawing.append(legend(self.mark_entries(), width), 14.0);
        if self.shows_colors() {
            drawing.append(legend(self.color_entries(&palette), width), 8.0);
            if self.tiling.is_none() {
                drawing.append(tile_sheet(&palette, width), 16.0);
            }
        }
        Picture { title, drawing }
    }

    fn visible_wiring(&self) -> Option<&Wiring<'_>> {
        self.wiring.as_ref().filter(|_| Wiring::fits(&self.view))
    }

    /// An overview of a formula shows its signals in place of the tiles' colours.
    fn shows_colors(&self) -> bool {
        self.view.tile_size.is_some() || self.wiring.is_none()
    }

    fn overview(&self, palette: &Palette) -> Drawing {
        let Problem { tiles, region } = self.problem;
        let tile_at = |x, y| self.tiling?.get(x, y).filter(|&tile| usize::from(tile) < tiles.len());
        if self.wiring.is_some() {
            let one = tiles.color("1").filter(|_| !Wiring::fits(&self.view));
            let carries_one = |tile: TileId| Some(tiles.color_at(tile, Side::East)) == one;
            let ink =
                |x, y| if tile_at(x, y).is_some_and(carries_one) { wiring::TRUE_INK } else { Rgb(0xf3f5f7) };
            return Overview::new(&self.view, region, ink).into_drawing();
        }
        let north_ink = |tile: TileId| palette.look(tiles.color_at(tile, Side::North))[0];
        let mut overview =
            Overview::new(&self.view, region, |x, y| tile_at(x, y).map_or(board::BARE_CELL, north_ink));
        if self.tiling.is_none() {
            overview.add_edges(palette);
        }
        overview.into_drawing()
    }

    /// Rings the cell at which the verifier stopped.
    fn mark_fault(&self, board: &mut Drawing) {
        use Fault::{InHole, Mismatch, Missing, UnknownTile, Unpinned, WrongColor};
        if let Some(
            Missing { x, y }
            | InHole { x, y }
            | UnknownTile { x, y, .. }
            | Unpinned { x, y, .. }
            | Mismatch { x, y, .. }
            | WrongColor { x, y, .. },
        ) = self.fault
            && self.view.shows(x, y)
        {
            let ((left, top), (right, bottom)) = (self.view.corner(x, y), self.view.corner(x + 1, y + 1));
            for (width, color) in [(7.0, Rgb::WHITE), (3.5, Rgb(0xd00000))] {
                board.frame((left - 4.0, top - 4.0), (right + 4.0, bottom + 4.0), width, color);
            }
        }
    }

    fn title(&self) -> String {
        let Problem { tiles, region } = self.problem;
        let size = format!("{} × {}", grouped(region.width()), grouped(region.height()));
        let subject = match (self.tiling, &self.fault) {
            (None, _) => "Region",
            (Some(_), None) => "Tiling",
            (Some(_), Some(_)) => "Invalid tiling",
        };
        match &self.wiring {
            Some(wiring) => format!(
                "{subject} for a formula: {}, {}, {size} positions",
                counted(wiring.formula.variables(), "variable"),
                counted(wiring.reduction.blocks.len(), "crossing")
            ),
            None => format!("{subject}: {size} positions, {}", counted(tiles.len(), "tile")),
        }
    }

    fn notes(&self) -> Vec<String> {
        let View { columns, rows, tile_size } = &self.view;
        let mut notes = Vec::from_iter(self.fault.as_ref().map(|fault| format!("First fault: {fault}.")));
        if self.wiring.is_some() {
            notes.push(
                "Each variable sends three copies of its value east. Crossings sort them into the clauses, \
                 and a clause can be tiled only if exactly one of its three signals is true."
                    .into(),
            );
        }
        if u64::from(columns.len()) * u64::from(rows.len()) < self.problem.region.positions() {
            let [columns, rows] = [columns, rows]
                .map(|span| format!("{} to {}", grouped(span.cells.start), grouped(span.cells.end - 1)));
            notes.push(format!("Columns {columns}, rows {rows}."));
        }
        if tile_size.is_none() {
            let [across, down] = [columns, rows].map(|span| rounded(f64::from(span.pitch()).recip()));
            let shown = match (self.tiling, &self.wiring) {
                (Some(_), None) => ", and shows the north colour of one of them",
                (Some(_), Some(_)) if !Wiring::fits(&self.view) => {
                    ", and is dark where one of them carries a true signal"
                }
                _ => "",
            };
            notes.push(format!(
                "Overview: a pixel spans {across} × {down} cells{shown}. Use --window X,Y,W,H to see tiles."
            ));
        }
        notes
    }

    /// The legend's entries for everything but colours.
    fn mark_entries(&self) -> Vec<Drawing> {
        let region = &self.problem.region;
        let mut entries = self.visible_wiring().map(|wiring| wiring.legend(&self.view)).unwrap_or_default();
        let framed = |mut cell: Drawing| {
            cell.frame((0.0, 0.0), (18.0, 18.0), 0.5, Rgb::FAINT_INK);
            cell
        };
        let detailed = self.view.tile_size.is_some();
        if self.tiling.is_none() && self.shows_colors() {
            entries.push(framed(board::bare_cell(18.0)).captioned("cell to be tiled"));
        }
        if detailed && !region.edges().is_empty() {
            entries.push(framed(board::edge_mark(Side::North, 18.0)).captioned("prescribed colour"));
        }
        if self.shows_colors() && !region.holes().is_empty() {
            let hole = if detailed { board::hole(18.0) } else { Drawing::default() };
            entries.push(framed(hole).captioned("not in the region"));
        }
        if !region.pins().is_empty() {
            entries.push(framed(board::pin_mark(18.0)).captioned("pinned cell"));
        }
        entries
    }

    fn color_entries(&self, palette: &Palette) -> Vec<Drawing> {
        color_entries(palette)
            .chain(
                foreign_color(palette.tiles, &self.problem.region).map(|color| palette.legend_entry(color)),
            )
            .collect()
    }
}

/// A prescribed colour that no tile has, if there is one.
fn foreign_color(tiles: &TileSet, region: &Region) -> Option<Color> {
    region.edges().iter().map(|run| run.color).find(|&color| tiles.color_name(color).is_none())
}

/// The colours in the order of their names, with numbers in numerical order.
fn color_entries(palette: &Palette) -> impl Iterator<Item = Drawing> {
    let mut colors: Vec<Color> = (0..palette.tiles.color_count() as Color).collect();
    colors.sort_by_key(|&color| {
        palette.tiles.color_name(color).map(|name| (name.parse().unwrap_or(i64::MAX), name))
    });
    colors.into_iter().map(|color| palette.legend_entry(color))
}

fn legend(entries: Vec<Drawing>, width: f32) -> Drawing {
    Drawing::flow(entries, width, (16.0, 4.0))
}

/// Every tile above its number.
fn tile_sheet(palette: &Palette, width: f32) -> Drawing {
    let names: &[&str] = if is_reduction_set(palette.tiles) { &TILE_NAMES } else { &[] };
    let (middle, font) = (SHEET_TILE / 2.0, Font::SMALL.anchored(Anchor::Middle));
    let numbered = (0..palette.tiles.len() as TileId).map(|tile| {
        let mut item = palette.tile(tile, SHEET_TILE);
        item.frame((0.0, 0.0), (SHEET_TILE, SHEET_TILE), 1.0, Rgb::INK);
        item.text((middle, SHEET_TILE + 10.0), &tile.to_string(), font);
        if let Some(name) = names.get(usize::from(tile)) {
            item.text((middle, SHEET_TILE + 23.0), name, Font { size: 9.5, ..font });
        }
        item
    });
    Drawing::flow(numbered, width, (14.0, 10.0))
}
