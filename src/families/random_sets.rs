//! Families whose tiles are drawn at random.

use std::collections::BTreeSet;

use super::{FamilyError, Request};
use crate::collections::ClaimedVec;
use crate::wang::random::Random;
use crate::wang::{Color, MAX_COLORS, MAX_TILES, Problem, Side, Tile, TileSet, Wrap};

/// It is hardest when the tiles are a little fewer than the square of the colours.
pub(super) fn rectangle(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    Ok(Problem {
        tiles: TileSet::from_numbered(requested_tiles(request)?)?,
        region: request.rectangle().build()?,
    })
}

pub(super) fn torus(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let region = request.rectangle().wrap(Wrap::BOTH).build()?;
    Ok(Problem { tiles: TileSet::from_numbered(requested_tiles(request)?)?, region })
}

/// Lagae and Dutré's corner tiles (2006). An edge shows the colours of its two ends.
pub(super) fn corners(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let sides = |[north_west, north_east, south_west, south_east]: Tile| {
        [
            (north_west, north_east),
            (north_east, south_east),
            (south_west, south_east),
            (north_west, south_west),
        ]
        .map(|(start, end)| format!("{start}-{end}"))
    };
    let tiles = TileSet::new(requested_tiles(request)?.into_iter().map(sides))?;
    Ok(Problem { tiles, region: request.rectangle().build()? })
}

fn requested_tiles(request: &mut Request<'_>) -> Result<Vec<Tile>, FamilyError> {
    let colors = request.number("COLORS", 1..=MAX_COLORS as u32)?;
    let count = request.number("TILES", 1..=colors.saturating_pow(4).min(MAX_TILES as u32))?;
    Ok(distinct_tiles(count, colors, &mut request.random))
}

fn distinct_tiles(count: u32, colors: u32, random: &mut Random) -> Vec<Tile> {
    let mut tiles = BTreeSet::new();
    while tiles.len() < count as usize {
        tiles.insert(Side::ALL.map(|_| random.below(colors) as Color));
    }
    tiles.into_iter().collect()
}

/// There is a tile for every north and west colour, so a random tiling can be laid row by row. Only
/// its boundary is kept.
pub(super) fn planted(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    request.require_moderate_area()?;
    let colors = request.number("COLORS", 1..=MAX_TILES.isqrt() as u32)?;
    let extra = request.number("EXTRA", 0..=colors.pow(4).min(MAX_TILES as u32 - colors.pow(2)))?;
    let random = &mut request.random;
    let mut tiles = distinct_tiles(extra, colors, random);
    for (north, west) in (0..colors).flat_map(|north| (0..colors).map(move |west| (north, west))) {
        tiles.push([north, random.below(colors), random.below(colors), west].map(|color| color as Color));
    }
    random.shuffle(&mut tiles);
    let corner = |north: Color, west: Color| usize::from(north) * colors as usize + usize::from(west);
    let mut fitting = vec![Vec::new(); colors.pow(2) as usize];
    for &[north, east, south, west] in &tiles {
        fitting[corner(north, west)].push((east, south));
    }

    let mut draw_side =
        |len| ClaimedVec::collect((0..len).map(|_| random.below(colors) as Color), &request.memory);
    let (north, west) = (draw_side(request.width)?, draw_side(request.height)?);
    let (mut south, mut east) = (north.try_clone()?, west.try_clone()?);
    for across in &mut east {
        for down in &mut south {
            (*across, *down) = random.choose(&fitting[corner(*down, *across)]);
        }
    }
    let sides = Side::ALL.into_iter().zip([north, east, south, west]);
    let region = sides.fold(request.rectangle(), |region, (side, colors)| {
        request.along(region, side, colors.iter().copied())
    });
    Ok(Problem { tiles: TileSet::from_numbered(tiles)?, region: region.build()? })
}

/// A framed edge-matching puzzle, made as Ansótegui, Béjar, Fernández and Mateu do (2008): colour
/// the edges of a board at random, and cut it up. Here a piece may be used any number of times.
pub(super) fn edge_matching(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    const FRAME: Color = 0;
    let (width, height) = (request.width, request.height);
    request.require_size(
        (width * height) as usize <= MAX_TILES / 4,
        &format!("at most {} positions", MAX_TILES / 4),
    )?;
    let colors = request.number("COLORS", 1..=MAX_COLORS as u32 - 1)?;
    let mut draw = |is_inner: bool| if is_inner { 1 + request.random.below(colors) as Color } else { FRAME };
    let (mut above, mut tiles) = (vec![FRAME; width as usize], BTreeSet::new());
    for y in 0..height {
        let mut west = FRAME;
        for (x, north) in (0..).zip(&mut above) {
            let (east, south) = (draw(x + 1 < width), draw(y + 1 < height));
            let piece = [*north, east, south, west];
            tiles.extend((0..4).map(|turns| [0, 1, 2, 3].map(|side| piece[(side + turns) % 4])));
            (*north, west) = (south, east);
        }
    }
    Ok(Problem {
        tiles: TileSet::from_numbered(Vec::from_iter(tiles))?,
        region: request.framed(FRAME).build()?,
    })
}
