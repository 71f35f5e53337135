//! Covering a region with polyominoes, turned and flipped at will (Golomb, Polyominoes, 1965).
//! The tiles are those of the key `pieces`. The problems list them, and have a `border`.

use super::{FamilyError, Request};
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
    let mut spots = [Vec::new(), Vec::new()];
    for y in (2..request.height.saturating_sub(2)).step_by(3) {
        for x in (2..request.width.saturating_sub(2)).step_by(3) {
            spots[((x + y) % 2) as usize].push((x, y));
        }
    }
    let holes = request.number("HOLES", 0..=(spots[0].len() + spots[1].len()) as u32)? as usize;
    spots.iter_mut().for_each(|spots| request.random.shuffle(spots));
    let chosen = (0..holes).map(|hole| spots[hole % 2][hole / 2]);
    cover(
        request,
        request.text("PIECES"),
        chosen.fold(request.rectangle(), |region, (x, y)| region.hole(x, y)),
    )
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
        let piece = parse_piece(request, name)?;
        let orientations = piece.orientations();
        if !pieces.iter().any(|earlier| orientations.iter().any(|cells| cells == earlier.cells())) {
            pieces.push(piece);
        }
    }
    let Problem { tiles, region } = Problem::stated(Rules::Pieces(pieces), None, shape)?;
    Ok(Problem { tiles: tiles.plain(), region })
}

fn parse_piece(request: &Request<'_>, name: &str) -> Result<Piece, FamilyError> {
    name.parse().map_err(|_| {
        let expected = format!(
            "{}, a rectangle such as 1x4 or a connected drawing such as ###/.#. of up to {MAX_TILES} cells, \
             or several joined by +",
            Piece::names()
        );
        request.unsuitable("PIECES", expected)
    })
}
