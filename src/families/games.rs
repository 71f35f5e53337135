//! Tile sets as games have them, learned from the overlapping windows of a small picture, as in Merrell's model
//! synthesis (2007) and Gumin's wave function collapse (2016). A tile is a window of 3 × 3 symbols, and the colour
//! of a side is the part of the window that the neighbour on that side shares.

use std::collections::BTreeMap;

use super::sample_maps::{SampleMap, THEMES};
use super::{FamilyError, MOST_PINS, Request};
use crate::wang::{Problem, Side, TileId, TileSet};

/// What a window shows where it reaches past the picture.
const OUTSIDE: u8 = b'x';

/// Rows from the north.
type Window = [[u8; 3]; 3];

/// Each window weighs as much as it occurs. Those that reach past a side of the picture are the only ones allowed
/// along that side of the region.
pub(super) fn game(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let (width, height) = (request.width, request.height);
    let expected = format!("at least 2 on each side, with at most {MOST_PINS} cells along the rim");
    request.require_size(width.min(height) >= 2 && 2 * (width + height - 2) <= MOST_PINS, &expected)?;
    let theme = THEMES.iter().find(|(name, _)| *name == request.text("THEME"));
    let (_, paint) =
        theme.ok_or_else(|| request.unsuitable("THEME", THEMES.map(|(name, _)| name).join(" or ")))?;
    let side = request.number("SAMPLE", 16..=64)?;
    let frequencies = count_windows(&SampleMap::painted(side as i32, *paint, &mut request.random));

    let tiles = TileSet::new(frequencies.keys().map(colors))?;
    let tiles =
        tiles.with_weights(frequencies.values().map(|&count| f64::from(count)).collect::<Vec<_>>())?;
    let mut region = request.rectangle();
    for y in 0..height {
        let step = if y == 0 || y == height - 1 { 1 } else { width as usize - 1 };
        for x in (0..width).step_by(step) {
            let is_on_rim = [y == 0, x == width - 1, y == height - 1, x == 0];
            let suits = |window: &Window| Side::ALL.map(|side| reaches_outside(window, side)) == is_on_rim;
            let numbered = (0 as TileId..).zip(frequencies.keys());
            region = region.pin(x, y, numbered.filter(|(_, window)| suits(window)).map(|(tile, _)| tile));
        }
    }
    Ok(Problem { tiles, region: region.build()? })
}

fn count_windows(map: &SampleMap) -> BTreeMap<Window, u32> {
    let mut frequencies = BTreeMap::new();
    for (x, y) in map.positions() {
        let window = [-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| map.get(x + dx, y + dy).unwrap_or(OUTSIDE)));
        *frequencies.entry(window).or_default() += 1;
    }
    frequencies
}

fn reaches_outside(window: &Window, side: Side) -> bool {
    [window[0][1], window[1][2], window[2][1], window[1][0]][side as usize] == OUTSIDE
}

/// The four overlaps, each written as rows with `/` between them.
fn colors(window: &Window) -> [String; 4] {
    [(0..3, 0..2), (1..3, 0..3), (0..3, 1..3), (0..2, 0..3)].map(|(columns, rows)| {
        let rows: Vec<_> =
            window[rows].iter().map(|row| String::from_utf8_lossy(&row[columns.clone()])).collect();
        rows.join("/")
    })
}
