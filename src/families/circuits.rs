//! Computations that run from north to south, of which only the result is given.

use super::{FamilyError, Request};
use crate::collections::ClaimedVec;
use crate::wang::{Color, Problem, Side, Tile, TileId, TileSet, Wrap};

/// Trial division finds the next prime at once up to this many bits.
const MOST_PRODUCT_BITS: u32 = 48;

/// A ring of cells under one of Wolfram's elementary rules (1983), whose last row has a history.
pub(super) fn automaton(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    request.require_moderate_area()?;
    history(request, request.height)
}

/// Like [`automaton`], with a random last row. One without a history is Moore's Garden of Eden (1962).
pub(super) fn eden(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    history(request, 0)
}

/// Asks for the history of the row that a random one becomes in `steps`.
fn history(request: &mut Request<'_>, steps: u32) -> Result<Problem, FamilyError> {
    let rule = request.number("RULE", 0..=255)? as Color;
    let next = |left: Color, own: Color, right: Color| rule >> (4 * left + 2 * own + right) & 1;
    // A vertical edge shows the states of both of its cells.
    let pair = |left: Color, right: Color| 2 + 2 * left + right;
    let neighborhoods = (0..8).map(|bits: Color| [2, 1, 0].map(|bit| bits >> bit & 1));
    let tiles = neighborhoods
        .map(|[left, own, right]| [own, pair(own, right), next(left, own, right), pair(left, own)]);

    let width = request.width as usize;
    let mut row = ClaimedVec::collect((0..width).map(|_| request.random.below(2) as Color), &request.memory)?;
    for _ in 0..steps {
        let next_row = (0..width).map(|x| next(row[(x + width - 1) % width], row[x], row[(x + 1) % width]));
        row = ClaimedVec::collect(next_row, &request.memory)?;
    }
    let ring = request.rectangle().wrap(Wrap { x: true, y: false });
    let region = request.along(ring, Side::South, row.iter().copied());
    Ok(Problem { tiles: TileSet::from_numbered(tiles.collect::<Vec<Tile>>())?, region: region.build()? })
}

/// Factoring by tiles, after Brun (2008). The product has a bit for each column. One factor has a
/// bit for each row, and the other the rest.
pub(super) fn factoring(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let product = random_product(request)?;
    multiplier(request, product)
}

/// Like [`factoring`], for the next prime. It is too long to be one of the factors.
pub(super) fn prime(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let is_prime = |number: &u64| (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor));
    let prime = (random_product(request)?..).find(is_prime).expect("there is no last prime");
    assert!(prime >> request.width == 0, "a prime follows before the next power of two");
    multiplier(request, prime)
}

fn random_product(request: &mut Request<'_>) -> Result<u64, FamilyError> {
    let (width, height) = (request.width, request.height);
    let expected =
        format!("at most {MOST_PRODUCT_BITS} wide, at least 2 high, and at least 2 wider than high");
    request.require_size(width <= MOST_PRODUCT_BITS && height >= 2 && width >= height + 2, &expected)?;
    let mut odd_factor =
        |bits: u32| (1..bits).fold(1, |factor, _| 2 * factor + u64::from(request.random.below(2))) | 1;
    Ok(odd_factor(height) * odd_factor(width - height))
}

/// The inputs of one cell of a shift-and-add multiplier. The lowest bit is in the west.
#[derive(Clone, Copy)]
struct Adder {
    /// From the north: this column's bit of the shifted first factor, and of the sum so far.
    addend: Color,
    sum: Color,
    /// From the west: the addend's bit there, the carry, and this row's bit of the second factor.
    shifted_in: Color,
    carry: Color,
    is_added: Color,
}

impl Adder {
    fn all() -> impl Iterator<Item = Self> {
        (0..32).map(|bits: Color| {
            let [addend, sum, shifted_in, carry, is_added] = [0, 1, 2, 3, 4].map(|bit| bits >> bit & 1);
            Self { addend, sum, shifted_in, carry, is_added }
        })
    }

    fn total(self) -> Color {
        self.sum + self.addend * self.is_added + self.carry
    }

    fn tile(self) -> Tile {
        let downward = |addend, sum| 2 * addend + sum;
        let eastward = |addend, carry| 4 + 4 * addend + 2 * carry + self.is_added;
        [
            downward(self.addend, self.sum),
            eastward(self.addend, self.total() / 2),
            downward(self.shifted_in, self.total() % 2),
            eastward(self.shifted_in, self.carry),
        ]
    }
}

/// The factors are too short to overflow, so the east side needs no constraint.
fn multiplier(request: &Request<'_>, product: u64) -> Result<Problem, FamilyError> {
    let those = |keep: &dyn Fn(Adder) -> bool| -> Vec<TileId> {
        (0..).zip(Adder::all()).filter(|&(_, adder)| keep(adder)).map(|(tile, _)| tile).collect()
    };
    let (width, height, mut region) = (request.width, request.height, request.rectangle());
    for x in 0..width {
        region =
            region.pin(x, 0, those(&|adder| adder.sum == 0 && (x < width - height || adder.addend == 0)));
        region = region.pin(x, height - 1, those(&|adder| u64::from(adder.total() % 2) == product >> x & 1));
    }
    for y in 0..height {
        region = region.pin(0, y, those(&|adder| adder.shifted_in == 0 && adder.carry == 0));
    }
    let tiles: Vec<Tile> = Adder::all().map(Adder::tile).collect();
    Ok(Problem { tiles: TileSet::from_numbered(tiles)?, region: region.build()? })
}
