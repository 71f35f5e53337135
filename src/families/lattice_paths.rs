//! Families whose tiles carry lines. An edge that no line crosses has the colour 0.

use rustc_hash::FxHashMap;

use super::{FamilyError, Request};
use crate::collections::ClaimedVec;
use crate::wang::{Color, EdgeRun, MAX_TILES, Problem, Region, RegionBuilder, Side, Tile, TileSet};

const BLANK: Color = 0;
const LINE: Color = 1;

/// The tiles over two colours that `keep` accepts.
fn binary_tiles(keep: impl Fn(&Tile) -> bool) -> Result<TileSet, FamilyError> {
    let all = (0..16).map(|bits: Color| [3, 2, 1, 0].map(|bit| bits >> bit & 1));
    Ok(TileSet::from_numbered(all.filter(keep).collect::<Vec<Tile>>())?)
}

fn conserves_lines(&[north, east, south, west]: &Tile) -> bool {
    north + west == south + east
}

/// Korepin's domain walls (1982). A square has a tiling for each alternating sign matrix.
pub(super) fn ice(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let sides = Side::ALL.into_iter().zip([LINE, LINE, BLANK, BLANK]);
    let region = sides.fold(request.rectangle(), |region, (side, color)| region.border(side, color));
    Ok(Problem { tiles: binary_tiles(conserves_lines)?, region: region.build()? })
}

/// Disjoint paths from the left of the north side to the right of the south side. They are the
/// lozenge tilings of a hexagon, and the plane partitions in a box that MacMahon counted (1916).
pub(super) fn lozenges(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let paths = request.number("PATHS", 1..=request.width.min(request.height))?;
    let entries = (0..request.width).map(|x| Color::from(x < paths));
    let region = request.rectangle().border(Side::East, BLANK).border(Side::West, BLANK);
    let region = request.along(region, Side::North, entries.clone());
    let region = request.along(region, Side::South, entries.rev());
    let tiles = binary_tiles(|tile| conserves_lines(tile) && *tile != [LINE; 4])?;
    Ok(Problem { tiles, region: region.build()? })
}

/// Every tile has an even number of line ends, and the boundary has one: Tseitin's formulas on a grid.
pub(super) fn parity(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let closed = [Side::East, Side::South, Side::West].into_iter();
    let region = closed.fold(request.rectangle(), |region, side| region.border(side, BLANK));
    let region = request.along(region, Side::North, (0..request.width).map(|x| Color::from(x == 0)));
    let tiles = binary_tiles(|tile| tile.iter().sum::<Color>().is_multiple_of(2))?;
    Ok(Problem { tiles, region: region.build()? })
}

/// Directed paths that share no cell, from random places on the north side to random places on the south side. A
/// wall across the middle has one gap. By Menger's theorem (1927), no more paths get through than the gap is wide.
pub(super) fn bottleneck(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    // A crossed edge has the colour of the path's heading.
    let heading = |side: Side| LINE + side as Color;
    let (width, height) = (request.width, request.height);
    request.require_size(height >= 2, "at least 2 high")?;
    let (gap, paths) = (request.number("GAP", 0..=width)?, request.number("PATHS", 1..=width)?);
    let mut tiles = vec![[BLANK; 4]];
    for entry in Side::ALL {
        for exit in Side::ALL.into_iter().filter(|&exit| exit != entry) {
            let mut tile = [BLANK; 4];
            (tile[entry as usize], tile[exit as usize]) = (heading(entry.opposite()), heading(exit));
            tiles.push(tile);
        }
    }
    let mut region = request.rectangle().border(Side::East, BLANK).border(Side::West, BLANK);
    let mut ends = ClaimedVec::filled(BLANK, width as usize, &request.memory)?;
    ends[..paths as usize].fill(heading(Side::South));
    for side in [Side::North, Side::South] {
        request.random.shuffle(&mut ends);
        region = request.along(region, side, ends.iter().copied());
    }
    let gap_start = (width - gap) / 2;
    for (x, len) in [(0, gap_start), (gap_start + gap, width - gap_start - gap)] {
        region = region.edge_run(EdgeRun { x, y: height / 2 - 1, len, side: Side::South, color: BLANK });
    }
    Ok(Problem { tiles: TileSet::from_numbered(tiles)?, region: region.build()? })
}

/// Nikoli's puzzle, in the form where cells may stay empty (Lynch, 1975). A terminal is a hole, out
/// of which its wire comes on a given side. The terminals are the ends of hidden random walks.
pub(super) fn numberlink(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    request.require_moderate_area()?;
    let wires = request.number("WIRES", 1..=(MAX_TILES as u32 - 1) / 6)? as Color;
    let mut tiles = vec![[BLANK; 4]];
    for wire in 1..=wires {
        for (first, second) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            tiles.push([0, 1, 2, 3].map(|side| if side == first || side == second { wire } else { BLANK }));
        }
    }
    let (mut shape, mut ends) = (request.framed(BLANK), FxHashMap::default());
    let mut taken = ClaimedVec::zeroed(request.width as usize * request.height as usize, &request.memory)?;
    for wire in 1..=wires {
        // On a crowded board a wire may find no room, and is then left out.
        if let [(first, _), (second, first_step), .., (last, last_step)] =
            random_walk(request, &mut taken)[..]
        {
            shape = shape.hole(first.0, first.1).hole(last.0, last.1);
            ends.insert((second, first_step.opposite()), wire);
            ends.insert((step(last, last_step.opposite()), last_step), wire);
        }
    }
    let region =
        line_holes(&shape.build()?, |x, y, side| ends.get(&((x, y), side)).copied().unwrap_or(BLANK));
    Ok(Problem { tiles: TileSet::from_numbered(tiles)?, region: region.build()? })
}

/// Prescribes `color(x, y, side)` for each side of a cell that faces a hole.
fn line_holes(shape: &Region, color: impl Fn(u32, u32, Side) -> Color) -> RegionBuilder {
    let mut region = shape.clone().into_builder();
    for (x, y) in shape.holes().iter().flat_map(|run| (run.x..run.x + run.len).map(|x| (x, run.y))) {
        for side in Side::ALL {
            if let Some((x, y)) = shape.neighbor(x, y, side.opposite()) {
                region = region.edge(x, y, side, color(x, y, side));
            }
        }
    }
    region
}

type Position = (u32, u32);

/// Takes a path of at least three free positions, each with the direction that led to it, or none.
/// `taken` has an entry for each position, by rows.
fn random_walk(request: &mut Request<'_>, taken: &mut [bool]) -> Vec<(Position, Side)> {
    const ATTEMPTS: usize = 100;
    let (width, height) = (request.width, request.height);
    let longest = (width + height).min(10_000) as usize;
    let index = |(x, y): Position| y as usize * width as usize + x as usize;
    for _ in 0..ATTEMPTS {
        let mut at = request.random_position();
        if std::mem::replace(&mut taken[index(at)], true) {
            continue;
        }
        let mut heading = request.random.choose(&Side::ALL);
        let mut path = vec![(at, heading)];
        while path.len() < longest {
            // Going straight is favoured, so that the ends lie far apart.
            let mut choices = [&Side::ALL[..], &[heading; 4]].concat();
            choices.retain(|&side| {
                let next @ (x, y) = step(at, side);
                x < width && y < height && !taken[index(next)]
            });
            if choices.is_empty() {
                break;
            }
            heading = request.random.choose(&choices);
            at = step(at, heading);
            taken[index(at)] = true;
            path.push((at, heading));
        }
        if path.len() >= 3 {
            return path;
        }
        path.iter().for_each(|&(position, _)| taken[index(position)] = false);
    }
    Vec::new()
}

/// A step past the north or west side gives a position far outside the box.
fn step((x, y): Position, side: Side) -> Position {
    let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][side as usize];
    (x.wrapping_add_signed(dx), y.wrapping_add_signed(dy))
}
