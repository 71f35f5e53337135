//! A picture of a region: the board, with its title, notes and legend.

use std::collections::BTreeSet;

use super::faces::Faces;
use super::overview::Overview;
use super::palette::Palette;
use super::view::{Span, View};
use super::wiring::{self, Wiring};
use super::{Picture, Style, board, legend, seam};
use crate::limits::OutOfMemory;
use crate::picture::drawing::{Drawing, Font, Rgb};
use crate::picture::text::{counted, grouped, listed, rounded, shortened};
use crate::wang::{Fault, Pin, Problem, Side, TileId, Tiling, Wrap};

/// Everything that a picture of a region shows.
pub(super) struct Scene<'a> {
    pub problem: &'a Problem,
    pub tiling: Option<&'a Tiling>,
    pub fault: Option<Fault>,
    pub view: View,
    pub wiring: Option<Wiring<'a>>,
    /// How the cells look, unless they are drawn as tiles.
    pub faces: Option<Faces<'a>>,
    pub style: &'a Style,
}

impl Scene<'_> {
    pub fn picture(&self) -> Result<Picture, OutOfMemory> {
        self.check_memory()?;
        let palette = Palette::new(&self.problem.tiles, Some(&self.problem.region), self.style);
        let mut board = match (self.view.tile_size, &self.faces) {
            (Some(size), Some(faces)) => faces.board(&self.view, size, self.tiling),
            (Some(size), None) => board::draw(&self.view, size, &palette, self.problem, self.tiling),
            (None, _) => self.overview(&palette)?,
        };
        if let Some(wiring) = self.visible_wiring() {
            wiring.draw(&self.view, &mut board);
        }
        seam::mark(&self.view, &self.problem.region, &mut board);
        self.mark_fault(&mut board);
        if self.style.rulers {
            self.view.add_rulers(&mut board);
        }

        let listed_tiles = palette.tiles.len().min(legend::LONGEST_KEY);
        let sheet_tile = legend::sheet_tile_size(listed_tiles);
        let width = board.bounds().width().max(legend::least_width(listed_tiles, sheet_tile));
        let title = self.title();
        let mut drawing = Drawing::default();
        let mut notes = Vec::from_iter(self.fault.as_ref().map(|fault| format!("First fault: {fault}.")));
        if self.style.title {
            drawing = Drawing::label(&title, Font::TITLE);
            notes.extend(self.notes());
        }
        for note in notes {
            drawing.append(Drawing::paragraph(&note, width, Font::BODY), 6.0);
        }
        drawing.append(board, 12.0);
        if self.style.legend {
            drawing.append(legend::entries(self.mark_entries(), width), 14.0);
            if let Some(faces) = &self.faces {
                drawing.append(faces.key(width), 10.0);
            } else if self.shows_colors() {
                self.append_keys(&mut drawing, &palette, width);
            }
        }
        Ok(Picture { title, drawing })
    }

    fn check_memory(&self) -> Result<(), OutOfMemory> {
        let (Problem { tiles, region }, View { columns, rows, tile_size }) = (self.problem, &self.view);
        let cells = tile_size.map_or(0, |_| u64::from(columns.len()) * u64::from(rows.len()));
        let sides = region.edges().iter().map(|run| u64::from(run.len)).sum::<u64>().min(4 * cells);
        let wires = self.visible_wiring().map_or(0, |wiring| wiring.reduction.blocks.len() as u64);
        let drawn_tiles = tiles.len().min(cells as usize) + tiles.len().min(legend::LONGEST_KEY);
        super::check_memory(drawn_tiles + tiles.color_count() / 16, cells + sides + wires)
    }

    /// The colours and, without a tiling, the tiles.
    fn append_keys(&self, drawing: &mut Drawing, palette: &Palette, width: f32) {
        let Problem { tiles, region } = self.problem;
        let pointer = |count: usize, noun: &str| {
            Drawing::label(&format!("Use --tile-set to see the {}.", counted(count, noun)), Font::SMALL)
        };
        let prescribed = region.edges().iter().map(|run| run.color);
        let foreign = BTreeSet::from_iter(prescribed.filter(|&color| tiles.color_name(color).is_none()));
        let colors = match tiles.color_count() {
            ..=legend::LONGEST_KEY => {
                legend::colors(palette, foreign.into_iter().take(legend::LONGEST_KEY), width)
            }
            count => pointer(count, "colour"),
        };
        drawing.append(colors, 10.0);
        if self.tiling.is_none() {
            let sheet = match tiles.len() {
                count @ ..=legend::LONGEST_KEY => {
                    legend::tile_sheet(palette, legend::sheet_tile_size(count), width)
                }
                count => pointer(count, "tile"),
            };
            drawing.append(sheet, 16.0);
        }
    }

    fn visible_wiring(&self) -> Option<&Wiring<'_>> {
        self.wiring.as_ref().filter(|_| Wiring::fits(&self.view))
    }

    /// An overview of a formula shows its signals in place of the tiles' colours.
    fn shows_colors(&self) -> bool {
        self.view.tile_size.is_some() || self.wiring.is_none()
    }

    /// Whether the cells show symbols, and all pins are given symbols.
    fn shows_given(&self) -> bool {
        let Problem { tiles, region } = self.problem;
        let translation = tiles.translation().filter(|_| self.faces.is_some());
        translation.is_some_and(|translation| {
            region.pins().iter().all(|pin| translation.symbol_given_by(pin).is_some())
        })
    }

    fn overview(&self, palette: &Palette) -> Result<Drawing, OutOfMemory> {
        let Problem { tiles, region } = self.problem;
        let tile_at = |x, y| self.tiling?.get(x, y).filter(|&tile| usize::from(tile) < tiles.len());
        if self.wiring.is_some() {
            let one = tiles.color("1").filter(|_| !Wiring::fits(&self.view));
            let carries_one = |tile: TileId| Some(tiles.color_at(tile, Side::East)) == one;
            let ink =
                |x, y| if tile_at(x, y).is_some_and(carries_one) { wiring::TRUE_INK } else { Rgb(0xf3f5f7) };
            return Ok(Overview::new(&self.view, region, ink)?.into_drawing());
        }
        let ink = |tile: TileId| match &self.faces {
            Some(faces) => faces.ink(tile),
            None => palette.look(tiles.color_at(tile, Side::North))[0],
        };
        let mut overview =
            Overview::new(&self.view, region, |x, y| tile_at(x, y).map_or(board::BARE_CELL, ink))?;
        if self.tiling.is_none() && self.faces.is_none() {
            overview.add_edges(palette);
        }
        Ok(overview.into_drawing())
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
        let surface = match region.wrap() {
            Wrap::NONE => "",
            Wrap::BOTH => " on a torus",
            _ => " on a cylinder",
        };
        match &self.wiring {
            Some(wiring) => format!(
                "{subject} for a formula: {}, {}, {size} positions",
                counted(wiring.formula.variables(), "variable"),
                counted(wiring.reduction.blocks.len(), "crossing")
            ),
            None => {
                let summary =
                    self.faces.as_ref().map_or_else(|| counted(tiles.len(), "tile"), Faces::summary);
                format!("{subject}{surface}: {size} positions, {summary}")
            }
        }
    }

    fn notes(&self) -> Vec<String> {
        let View { columns, rows, tile_size } = &self.view;
        let mut notes = Vec::new();
        if self.wiring.is_some() {
            notes.push(
                "Each variable sends three copies of its value east. Crossings sort them into the clauses, \
                 and a clause can be tiled only if exactly one of its three signals is true."
                    .into(),
            );
        }
        if self.wiring.is_some() && tile_size.is_some() {
            notes.push("The boundary fixes each crossing: it lies where a column of L tiles from the south meets a diagonal of R tiles from the north.".into());
        }
        let pins = self.problem.region.pins().iter().filter(|pin| self.view.shows(pin.x, pin.y));
        let pin =
            |pin: &Pin| format!("({}, {}) to {{{}}}", pin.x, pin.y, shortened(&listed(pin.tiles.iter()), 30));
        if tile_size.is_some() && !self.shows_given() && pins.clone().next().is_some() {
            notes.push(format!("Pinned: {}.", listed(pins.map(pin))));
        }
        if u64::from(columns.len()) * u64::from(rows.len()) < self.problem.region.positions() {
            let [columns, rows] = [columns, rows]
                .map(|span| format!("{} to {}", grouped(span.cells.start), grouped(span.cells.end - 1)));
            notes.push(format!("Columns {columns}, rows {rows}."));
        }
        if tile_size.is_none() {
            let (across, down) = (scale(columns, "column"), scale(rows, "row"));
            let shown = match (self.tiling, &self.wiring) {
                (Some(_), None) if self.faces.is_some() => " A pixel shows one cell.",
                (Some(_), None) => " A pixel shows the north colour of one cell.",
                (Some(_), Some(_)) if !Wiring::fits(&self.view) => {
                    " A pixel is dark where its cell carries a true signal."
                }
                _ => "",
            };
            notes.push(format!("Overview at {across} and {down}.{shown} Use --window X,Y,W,H to see tiles."));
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
        if detailed && self.faces.is_none() && !region.edges().is_empty() {
            entries.push(framed(board::edge_mark(Side::North, 18.0)).captioned("prescribed colour"));
        }
        if self.shows_colors() && !region.holes().is_empty() {
            let hole = if detailed { board::hole(18.0) } else { Drawing::default() };
            entries.push(framed(hole).captioned("not in the region"));
        }
        if !region.pins().is_empty() {
            let caption = if self.shows_given() { "given symbol" } else { "pinned cell" };
            entries.push(framed(board::pin_mark(18.0)).captioned(caption));
        }
        entries.extend(seam::legend(region));
        entries
    }
}

/// `6.24 columns a pixel`, or `14.0 pixels a row`.
fn scale(span: &Span, line: &str) -> String {
    match f64::from(span.pitch()) {
        pitch if pitch < 1.0 => format!("{} {line}s a pixel", rounded(pitch.recip())),
        pitch => format!("{} pixels a {line}", rounded(pitch)),
    }
}
