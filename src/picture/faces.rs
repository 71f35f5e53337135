//! Cells drawn as what their tiles stand for: parts of outlined pieces, or symbols.

use std::collections::BTreeMap;

use super::drawing::{Anchor, Drawing, Font, Point, Rgb};
use super::palette::{PAPER, SLATE};
use super::style::{Show, Style};
use super::text::{counted, shortened};
use super::view::View;
use super::{PictureError, board, legend};
use crate::wang::{Color, Piece, Problem, Rules, Shift, Side, TileId, TileSet, Tiling, Translation};

/// The most pieces, symbols or patterns in a key.
const LONGEST_KEY: usize = 100;
/// The side of a cell in a key, and the longest side of a whole piece or pattern there, in pixels.
const KEY_CELL: f32 = 16.0;
const KEY_ITEM: f32 = 96.0;
/// On a smaller cell, a symbol would be a smudge.
const SMALLEST_LABELLED_CELL: f32 = 12.0;

/// How each tile looks when it is drawn in one ink.
pub(super) struct Faces<'a> {
    problem: &'a Problem,
    style: &'a Style,
    /// The colour that parts the pieces, or `None` for symbols.
    outline: Option<Color>,
    inks: Vec<Rgb>,
}

impl<'a> Faces<'a> {
    /// `None` if the picture shows the tiles themselves.
    pub fn of(problem: &'a Problem, style: &'a Style) -> Result<Option<Self>, PictureError> {
        let (tiles, outline) = (&problem.tiles, problem.piece_outline());
        let is_shown = match style.show {
            Some(Show::Tiles) => false,
            Some(Show::Pieces) => outline.clone().map(|_| true)?,
            None => {
                tiles.translation().is_some()
                    || outline.clone().is_ok_and(|outline| are_rigid(tiles, outline))
            }
        };
        let outline = outline.ok();
        let inks = || match (tiles.translation(), outline) {
            (Some(translation), _) if is_inked_by_item(translation, style) => {
                let item_of = |tile| translation.item_of(tile).expect("the tile is in the set");
                (0..tiles.len() as TileId).map(|tile| item_ink(translation, item_of(tile), style)).collect()
            }
            (_, outline) => linked_groups(tiles, outline.expect("only pieces come here"))
                .into_iter()
                .map(nth_ink)
                .collect(),
        };
        Ok(is_shown.then(|| Self { problem, style, outline, inks: inks() }))
    }

    pub fn ink(&self, tile: TileId) -> Rgb {
        self.inks[usize::from(tile)]
    }

    /// What the title says of the tiles.
    pub fn summary(&self) -> String {
        match self.problem.tiles.translation().map(Translation::rules) {
            Some(Rules::Pieces(pieces)) => format!("{} of piece", counted(pieces.len(), "kind")),
            Some(rules) => counted(rules.item_count(), rules.noun()),
            None => counted(self.inks.len(), "tile"),
        }
    }

    /// Draws the visible cells at `size` pixels each. Without a tiling, a cell shows the symbol that is given for it.
    pub fn board(&self, view: &View, size: f32, tiling: Option<&Tiling>) -> Drawing {
        let Problem { tiles, region } = self.problem;
        let is_given =
            |pin| tiles.translation().is_some_and(|translation| translation.symbol_given_by(pin).is_some());
        let pins = region.pins().iter().filter(|pin| view.shows(pin.x, pin.y));
        let forced = pins
            .filter(|pin| pin.tiles.len() == 1 || is_given(pin))
            .map(|pin| ((pin.x, pin.y), pin.tiles[0]));
        let cells = board::Cells::new(view, self.problem, tiling, &forced.collect());

        let mut drawing = Drawing::default();
        for (&tile, places) in &cells.by_tile {
            let face = tile.map_or_else(|| board::bare_cell(size), |tile| self.face(tile, size));
            drawing.copies(face, places.clone());
        }
        // The lines between the cells of one piece would compete with its outline.
        if self.outline.is_none() || tiling.is_none() {
            board::add_grid(&mut drawing, view, size, Rgb::FAINT_INK);
        }
        drawing.copies(board::hole(size), cells.holes);
        if let Some(outline) = self.outline {
            let prescribed = board::prescribed_sides(view, region);
            for side in Side::ALL {
                let is_outlined =
                    |tile: &Option<TileId>| tile.is_some_and(|tile| tiles.color_at(tile, side) == outline);
                let outlined = cells.by_tile.iter().filter(|(tile, _)| is_outlined(tile));
                let mut places: Vec<Point> = outlined.flat_map(|(_, places)| places).copied().collect();
                let on_rim = prescribed.get(&(side, outline)).filter(|_| tiling.is_none());
                places.extend(on_rim.into_iter().flatten().map(|&(x, y)| view.corner(x, y)));
                drawing.copies(outline_mark(side, size), places);
            }
        }
        board::add_pin_marks(&mut drawing, view, region, size, true);
        drawing
    }

    fn face(&self, tile: TileId, size: f32) -> Drawing {
        let symbol = self.problem.tiles.translation().and_then(|translation| translation.symbol_of(tile));
        let label = if self.style.tile_numbers {
            Some(tile.to_string())
        } else {
            symbol.filter(|_| self.style.labels).map(String::from)
        };
        filled_cell(self.ink(tile), label.as_deref(), size)
    }

    /// The pieces, or the symbols and the forbidden patterns.
    pub fn key(&self, width: f32) -> Drawing {
        let mut key = Drawing::default();
        let Some(translation) = self.problem.tiles.translation() else { return key };
        let mut add = |heading: &str, count: usize, entries: &mut dyn Iterator<Item = Drawing>| {
            let more = count.checked_sub(LONGEST_KEY + 1).map(|more| format!("and {} more", more + 1));
            let entries =
                entries.take(LONGEST_KEY).chain(more.map(|more| Drawing::label(&more, Font::SMALL)));
            let heading = (count > 0).then(|| Drawing::label(heading, Font::BODY));
            key.append(legend::entries(heading.into_iter().chain(entries), width), 10.0);
        };
        let ink = |item| {
            if is_inked_by_item(translation, self.style) {
                item_ink(translation, item, self.style)
            } else {
                PAPER
            }
        };
        match translation.rules() {
            Rules::Pieces(pieces) => {
                add(
                    "Pieces:",
                    pieces.len(),
                    &mut pieces.iter().enumerate().map(|(item, piece)| piece_entry(piece, ink(item))),
                );
            }
            Rules::Symbols(shift) => {
                let symbol_entry = |symbol: &char| pattern_entry(&symbol.to_string(), shift, ink);
                add("Symbols:", shift.symbols().len(), &mut shift.symbols().iter().map(symbol_entry));
                let mut patterns = shift.forbidden().map(|pattern| pattern_entry(pattern, shift, ink));
                add("Forbidden:", shift.forbidden().count(), &mut patterns);
            }
        }
        key
    }
}

/// Whether each colour but the outline's joins just two tiles, so that the tiles can only form whole pieces.
fn are_rigid(tiles: &TileSet, outline: Color) -> bool {
    let mut uses = vec![0_u32; tiles.color_count()];
    tiles.tiles().as_flattened().iter().for_each(|&color| uses[usize::from(color)] += 1);
    (0..).zip(uses).all(|(color, uses)| color == outline || uses == 2)
}

/// For each tile, the number of its group, where tiles that share a colour other than the outline's are in one.
/// For polyominoes, the groups are the orientations.
fn linked_groups(tiles: &TileSet, outline: Color) -> Vec<usize> {
    let mut tiles_by_color: BTreeMap<Color, Vec<usize>> = BTreeMap::new();
    for (tile, colors) in tiles.tiles().iter().enumerate() {
        colors
            .iter()
            .filter(|&&color| color != outline)
            .for_each(|&color| tiles_by_color.entry(color).or_default().push(tile));
    }
    let (mut groups, mut group_count) = (vec![None; tiles.len()], 0);
    for first in 0..tiles.len() {
        let mut waiting = Vec::from_iter(groups[first].is_none().then_some(first));
        group_count += waiting.len();
        while let Some(tile) = waiting.pop() {
            groups[tile] = Some(group_count - 1);
            waiting.extend(
                tiles.tiles()[tile].iter().filter_map(|color| tiles_by_color.remove(color)).flatten(),
            );
        }
    }
    groups.into_iter().flatten().collect()
}

/// A lone piece is inked by its orientations, unless the user has chosen its ink.
fn is_inked_by_item(translation: &Translation, style: &Style) -> bool {
    !matches!(translation.rules(), Rules::Pieces(pieces) if pieces.len() == 1 && !style.inks.contains_key(&pieces[0].to_string()))
}

fn item_ink(translation: &Translation, item: usize, style: &Style) -> Rgb {
    match (style.inks.get(&translation.rules().item_name(item)), translation.shift()) {
        (Some(chosen), _) => chosen.0,
        (None, Some(shift)) if shift.symbols().len() <= 2 => [PAPER, SLATE][item],
        (None, _) => nth_ink(item),
    }
}

/// Seven inks that colour-blind readers can tell apart, and then pale ones whose hues go round by the golden angle.
fn nth_ink(number: usize) -> Rgb {
    const FIRST: [Rgb; 7] =
        [Rgb::SKY, Rgb::ORANGE, Rgb::GREEN, Rgb::YELLOW, Rgb::BLUE, Rgb::VERMILION, Rgb::PURPLE];
    FIRST.get(number).copied().unwrap_or_else(|| {
        let (hue, lightness) = (number as f32 * 137.5, [205.0, 165.0][number % 2]);
        let channel = |phase: f32| (lightness + 48.0 * (hue - phase).to_radians().cos()) as u32;
        Rgb(channel(0.0) << 16 | channel(120.0) << 8 | channel(240.0))
    })
}

fn filled_cell(ink: Rgb, label: Option<&str>, size: f32) -> Drawing {
    let mut cell = Drawing::default();
    cell.rectangle((0.0, 0.0), (size, size), ink);
    if let Some(label) = label.filter(|_| size >= SMALLEST_LABELLED_CELL) {
        let font = Font {
            size: (0.4 * size).max(10.0),
            color: ink.contrasting(),
            ..Font::BODY.anchored(Anchor::Middle)
        };
        cell.text((size / 2.0, size / 2.0), label, font.fitted(label, 0.7 * size));
    }
    cell
}

/// A bar along one side of a cell. It is longer than the side, so that two of them make a full corner.
fn outline_mark(side: Side, size: f32) -> Drawing {
    let reach = (size / 24.0).round().clamp(0.5, 6.0);
    let corners = [(0.0, 0.0), (size, 0.0), (size, size), (0.0, size)];
    let ((x, y), (other_x, other_y)) = (corners[side as usize], corners[(side as usize + 1) % 4]);
    let mut mark = Drawing::default();
    let (first, last) = ((x.min(other_x), y.min(other_y)), (x.max(other_x), y.max(other_y)));
    mark.rectangle((first.0 - reach, first.1 - reach), (last.0 + reach, last.1 + reach), Rgb::INK);
    mark
}

fn key_cell_size(longest_side: usize) -> f32 {
    KEY_CELL.min(KEY_ITEM / longest_side as f32)
}

fn piece_entry(piece: &Piece, ink: Rgb) -> Drawing {
    let cells = piece.cells();
    let size = key_cell_size(cells.iter().map(|&(x, y)| x.max(y) as usize + 1).max().unwrap_or(1));
    let corner = |&(x, y): &(i32, i32)| (x as f32 * size, y as f32 * size);
    let mut entry = Drawing::default();
    entry.copies(filled_cell(ink, None, size), cells.iter().map(corner).collect());
    for (side, (dx, dy)) in Side::ALL.into_iter().zip([(0, -1), (1, 0), (0, 1), (-1, 0)]) {
        let exposed = cells.iter().filter(|(x, y)| cells.binary_search(&(x + dx, y + dy)).is_err());
        entry.copies(outline_mark(side, size), exposed.map(corner).collect());
    }
    let name = Some(piece.to_string()).filter(|name| !name.contains('#'));
    let limits = [(piece.turns(), "not turned"), (piece.flips(), "not flipped")];
    let limits = limits.into_iter().filter(|(is_allowed, _)| !is_allowed).map(|(_, limit)| limit.to_owned());
    entry.captioned(&shortened(&name.into_iter().chain(limits).collect::<Vec<_>>().join(", "), 60))
}

/// A pattern as its cells, of which the wildcards are bare.
fn pattern_entry(pattern: &str, shift: &Shift, ink: impl Fn(usize) -> Rgb) -> Drawing {
    let rows = pattern.split('/');
    let size =
        key_cell_size(rows.clone().count().max(rows.clone().next().map_or(0, |row| row.chars().count())));
    let mut places: BTreeMap<char, Vec<Point>> = BTreeMap::new();
    for (y, row) in rows.enumerate() {
        row.chars()
            .enumerate()
            .for_each(|(x, mark)| places.entry(mark).or_default().push((x as f32 * size, y as f32 * size)));
    }
    let mut entry = Drawing::default();
    for (mark, places) in places {
        let mut cell =
            filled_cell(shift.place_of(mark).map_or(board::BARE_CELL, &ink), Some(&mark.to_string()), size);
        cell.frame((0.0, 0.0), (size, size), 0.5, Rgb::FAINT_INK);
        entry.copies(cell, places);
    }
    entry
}
