//! Covering a region with polyominoes, turned and flipped at will (Golomb, Polyominoes, 1965).
//! The tiles are those of the key `pieces`. The problems list them, and have a `border`.

use std::ops::Range;

use super::{FamilyError, Request};
use crate::collections::ClaimedVec;
use crate::wang::{HoleRun, MAX_TILES, Piece, Problem, RegionBuilder, Rules, Wrap};

pub(super) fn rectangle(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    cover(request, request.text("PIECES"), request.rectangle())
}

pub(super) fn torus(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    cover(request, request.text("PIECES"), request.rectangle().wrap(Wrap::BOTH))
}

/// The holes lie on a grid of step 3, by turns on black and white cells of the chessboard.
pub(super) fn holed(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    request.require_moderate_area()?;
    let mut spots = spots_by_color(request, 0..request.width)?;
    let holes = request.number("HOLES", 0..=(spots[0].len() + spots[1].len()) as u32)? as usize;
    spots.iter_mut().for_each(|spots| request.random.shuffle(spots));
    let chosen = (0..holes).map(|hole| spots[hole % 2][hole / 2]);
    cover(
        request,
        request.text("PIECES"),
        chosen.fold(request.rectangle(), |region, (x, y)| region.hole(x, y)),
    )
}

/// Dominoes in two rooms side by side, with a door in the wall between them. The west room lacks black cells of the
/// chessboard, and the east room as many white ones. The counts agree in all, but only half of the door can make up
/// for each room's lack, so a larger one violates Hall's condition (1935).
pub(super) fn rooms(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    const WALL: u32 = 2;
    let (width, height) = (request.width, request.height);
    let suits = width > WALL && width.is_multiple_of(2) && height.is_multiple_of(2);
    request.require_size(suits, "even on both sides, and at least 4 wide")?;
    request.require_moderate_area()?;
    let (room, door) = ((width - WALL) / 2, request.number("DOOR", 0..=height)?);
    let ([mut black, _], [_, mut white]) =
        (spots_by_color(request, 0..room)?, spots_by_color(request, room + WALL..width)?);
    let holes = request.number("HOLES", 0..=black.len().min(white.len()) as u32)? as usize;
    let mut region = request.rectangle();
    for spots in [&mut black, &mut white] {
        request.random.shuffle(spots);
        region = spots[..holes].iter().fold(region, |region, &(x, y)| region.hole(x, y));
    }
    let door_rows = (height - door) / 2..(height + door) / 2;
    for y in (0..height).filter(|y| !door_rows.contains(y)) {
        region = region.hole_run(HoleRun { y, x: room, len: WALL });
    }
    cover(request, "domino", region)
}

/// The black and the white positions of a grid of step 3, which keeps two cells away from the sides of `columns`.
fn spots_by_color(
    request: &Request<'_>,
    columns: Range<u32>,
) -> Result<[ClaimedVec<(u32, u32)>; 2], FamilyError> {
    let mut spots = [(); 2].map(|()| ClaimedVec::new(&request.memory));
    for y in (2..request.height.saturating_sub(2)).step_by(3) {
        for x in (columns.start + 2..columns.end.saturating_sub(2)).step_by(3) {
            spots[((x + y) % 2) as usize].push((x, y))?;
        }
    }
    Ok(spots)
}

/// A piece on an enlarged copy of itself (Golomb, 1964). The size is that of the block that each cell becomes.
pub(super) fn rep_tile(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let (piece, block_width, block_height) =
        (parse_piece(request, "PIECE", request.text("PIECE"))?, request.width, request.height);
    let (columns, rows) =
        piece.cells().iter().fold((0, 0), |(columns, rows), &(x, y)| (columns.max(x + 1), rows.max(y + 1)));
    let (width, height) =
        (block_width.saturating_mul(columns as u32), block_height.saturating_mul(rows as u32));
    (request.width, request.height) = (width, height);
    request.require_moderate_area()?;
    let mut region = request.rectangle();
    for y in 0..height {
        for column in (0..columns)
            .filter(|&column| piece.cells().binary_search(&(column, (y / block_height) as i32)).is_err())
        {
            region = region.hole_run(HoleRun { y, x: column as u32 * block_width, len: block_width });
        }
    }
    cover_with(vec![piece], region)
}

/// Black's puzzle (Critical Thinking, 1946).
pub(super) fn mutilated(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    cover(request, "domino", request.rectangle().hole(0, 0).hole(request.width - 1, request.height - 1))
}

/// Elkies, Kuperberg, Larsen and Propp (1992). The diamond of order n fills a box of side 2n.
pub(super) fn aztec(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let side = request.width;
    request.require_size(side == request.height && side.is_multiple_of(2), "a square with an even side")?;
    request.require_moderate_area()?;
    let mut region = request.rectangle();
    for y in 0..side {
        let len = side / 2 - 1 - y.min(side - 1 - y);
        region = region.hole_run(HoleRun { y, x: 0, len }).hole_run(HoleRun { y, x: side - len, len });
    }
    cover(request, "domino", region)
}

/// `names` are those of pieces, joined by `+`. A shape that is named twice counts once.
fn cover(request: &Request<'_>, names: &str, shape: RegionBuilder) -> Result<Problem, FamilyError> {
    let mut pieces: Vec<Piece> = Vec::new();
    for name in names.split('+') {
        let piece = parse_piece(request, "PIECES", name)?;
        let orientations = piece.orientations();
        if !pieces.iter().any(|earlier| orientations.iter().any(|cells| cells == earlier.cells())) {
            pieces.push(piece);
        }
    }
    cover_with(pieces, shape)
}

fn cover_with(pieces: Vec<Piece>, shape: RegionBuilder) -> Result<Problem, FamilyError> {
    let Problem { tiles, region } = Problem::stated(Rules::Pieces(pieces), None, shape)?;
    Ok(Problem { tiles: tiles.plain(), region })
}

fn parse_piece(request: &Request<'_>, parameter: &'static str, name: &str) -> Result<Piece, FamilyError> {
    name.parse().map_err(|_| {
        let expected = format!(
            "{}, a rectangle such as 1x4 or a connected drawing such as ###/.#. of up to {MAX_TILES} cells",
            Piece::names()
        );
        request.unsuitable(parameter, expected)
    })
}
