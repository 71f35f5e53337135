//! A region or tiling, cell by cell.

use std::collections::{BTreeMap, BTreeSet};

use super::palette::Palette;
use super::seam;
use super::tile::{self, from_side};
use super::view::View;
use crate::picture::drawing::{Drawing, Point, Rgb};
use crate::wang::{Color, Problem, Region, Side, TileId, Tiling};

/// A cell without a tile.
pub(super) const BARE_CELL: Rgb = Rgb(0xc2c8d0);

/// The corners of the visible positions.
pub(super) struct Cells {
    /// `None` stands for a cell without a tile.
    pub by_tile: BTreeMap<Option<TileId>, Vec<Point>>,
    pub holes: Vec<Point>,
}

impl Cells {
    /// Without a tiling, only the cells in `forced` have a tile.
    pub fn new(
        view: &View,
        problem: &Problem,
        tiling: Option<&Tiling>,
        forced: &BTreeMap<(u32, u32), TileId>,
    ) -> Self {
        let (mut by_tile, mut holes) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for y in view.rows.cells.clone() {
            for x in view.columns.cells.clone() {
                let tile = tiling.map_or_else(|| forced.get(&(x, y)).copied(), |tiling| tiling.get(x, y));
                let tile = tile.filter(|&tile| usize::from(tile) < problem.tiles.len());
                let places =
                    if problem.region.contains(x, y) { by_tile.entry(tile).or_default() } else { &mut holes };
                places.push(view.corner(x, y));
            }
        }
        Self { by_tile, holes }
    }
}

/// Draws the visible cells at `size` pixels each. Without a tiling, a cell shows its prescribed
/// colours, and its tile if it is pinned to just one.
pub(super) fn draw(
    view: &View,
    size: f32,
    palette: &Palette,
    problem: &Problem,
    tiling: Option<&Tiling>,
) -> Drawing {
    let region = &problem.region;
    let forced = region.pins().iter().filter(|pin| view.shows(pin.x, pin.y) && pin.tiles.len() == 1);
    let forced = forced.map(|pin| ((pin.x, pin.y), pin.tiles[0])).collect();
    let Cells { by_tile, holes } = Cells::new(view, problem, tiling, &forced);
    let mut board = Drawing::default();
    for (tile, places) in by_tile {
        board.copies(tile.map_or_else(|| bare_cell(size), |tile| tile::draw(palette, tile, size)), places);
    }
    let prescribed = prescribed_sides(view, region);
    let corners = |cells: &BTreeSet<(u32, u32)>| cells.iter().map(|&(x, y)| view.corner(x, y)).collect();
    if tiling.is_none() {
        for (&(side, color), cells) in &prescribed {
            board.copies(tile::triangle(palette, side, color, size), corners(cells));
        }
    }
    add_grid(&mut board, view, size, Rgb::INK);
    board.copies(hole(size), holes);
    for (&(side, _), cells) in &prescribed {
        board.copies(edge_mark(side, size), corners(cells));
    }
    add_pin_marks(&mut board, view, region, size, palette.style.tile_numbers);
    board
}

/// Marks the pinned cells in their middle or, if a number or a symbol `takes_middle`, in their corner.
pub(super) fn add_pin_marks(
    board: &mut Drawing,
    view: &View,
    region: &Region,
    size: f32,
    takes_middle: bool,
) {
    let shift = if takes_middle { -0.32 * size } else { 0.0 };
    let mut mark = Drawing::default();
    mark.place(pin_mark(size), (shift, shift));
    let pins = region.pins().iter().filter(|pin| view.shows(pin.x, pin.y));
    board.copies(mark, pins.map(|pin| view.corner(pin.x, pin.y)).collect());
}

/// The visible cells that have each colour prescribed on each side. A colour on a seam shows at both ends.
pub(super) fn prescribed_sides(
    view: &View,
    region: &Region,
) -> BTreeMap<(Side, Color), BTreeSet<(u32, u32)>> {
    let given = region.edges().iter().map(|&run| (run, false));
    let mirrored = region.edges().iter().filter_map(|run| Some((seam::across(region, run)?, true)));
    let mut sides: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (run, is_mirrored) in given.chain(mirrored) {
        let Some((columns, rows)) = view.clip(&run) else { continue };
        let positions = rows.flat_map(|y| columns.clone().map(move |x| (x, y)));
        let has_color = |&(x, y): &(u32, u32)| {
            region.contains(x, y) && (!is_mirrored || region.neighbor(x, y, run.side).is_some())
        };
        sides.entry((run.side, run.color)).or_default().extend(positions.filter(has_color));
    }
    sides
}

pub(super) fn add_grid(board: &mut Drawing, view: &View, size: f32, ink: Rgb) {
    let (width, height) = (view.columns.pixels, view.rows.pixels);
    let offsets = |cells: u32| (0..=cells).map(move |cell| cell as f32 * size);
    let verticals = offsets(view.columns.len()).map(|x| vec![(x, 0.0), (x, height)]);
    let horizontals = offsets(view.rows.len()).map(|y| vec![(0.0, y), (width, y)]);
    board.lines(verticals.chain(horizontals).collect(), (size / 50.0).min(1.0), ink);
}

pub(super) fn bare_cell(size: f32) -> Drawing {
    let mut cell = Drawing::default();
    cell.rectangle((0.0, 0.0), (size, size), BARE_CELL);
    cell
}

/// A small cross on the white of the page. It covers the grid lines between holes.
pub(super) fn hole(size: f32) -> Drawing {
    let mut hole = Drawing::default();
    let (near, far) = (0.36 * size, 0.64 * size);
    hole.rectangle((0.0, 0.0), (size, size), Rgb::WHITE);
    hole.lines(vec![vec![(near, near), (far, far)], vec![(near, far), (far, near)]], 1.0, Rgb(0x9aa0a8));
    hole
}

pub(super) fn edge_mark(side: Side, size: f32) -> Drawing {
    let mut mark = Drawing::default();
    let ends = [(-0.5, 0.0), (0.5, 0.0)].map(|end| from_side(side, end, size));
    mark.line(&ends, (size / 10.0).clamp(2.0, 4.0), Rgb::INK);
    mark
}

pub(super) fn pin_mark(size: f32) -> Drawing {
    let mut mark = Drawing::default();
    let radius = (0.13 * size).max(3.5);
    for (scale, color) in [(1.0, Rgb::INK), (0.75, Rgb::WHITE), (0.4, Rgb::INK)] {
        mark.disc((size / 2.0, size / 2.0), scale * radius, color);
    }
    mark
}
