//! Comparator networks (Knuth, *The Art of Computer Programming*, volume 3), laid out in the plane.
//!
//! Each row is a wire that carries a bit eastward, and each column has one gate on two adjacent wires. The
//! north boundary names the gate and its row, which the tiles count down.

use super::{FamilyError, Request};
use crate::collections::ClaimedVec;
use crate::wang::{Color, Problem, Side, Tile, TileSet};

/// The tiles grow with the wires, by four for each.
const MOST_WIRES: u32 = 250;

#[derive(Clone, Copy)]
enum Gate {
    Crossing,
    Comparator,
}

impl Gate {
    /// What leaves on the upper and the lower wire.
    fn outputs(self, [upper, lower]: [Color; 2]) -> [Color; 2] {
        match self {
            Self::Crossing => [lower, upper],
            Self::Comparator => [upper.min(lower), upper.max(lower)],
        }
    }

    /// The colour between its two cells.
    fn link(self, [upper, lower]: [Color; 2]) -> Color {
        FIRST_LINK + 4 * self as Color + 2 * upper + lower
    }

    /// The colour that calls for it so many rows further down.
    fn call(self, rows: u32) -> Color {
        FIRST_CALL + 2 * rows as Color + self as Color
    }
}

/// The bits are the colours 0 and 1.
const BLANK: Color = 2;
const FIRST_LINK: Color = 3;
const FIRST_CALL: Color = FIRST_LINK + 8;

fn tiles(wires: u32) -> Vec<Tile> {
    let mut tiles = vec![[BLANK, 0, BLANK, 0], [BLANK, 1, BLANK, 1]];
    for gate in [Gate::Crossing, Gate::Comparator] {
        for inputs in [[0, 0], [0, 1], [1, 0], [1, 1]] {
            let (link, outputs) = (gate.link(inputs), gate.outputs(inputs));
            tiles.push([gate.call(0), outputs[0], link, inputs[0]]);
            tiles.push([link, outputs[1], BLANK, inputs[1]]);
        }
        for rows in 1..wires - 1 {
            tiles.extend([0, 1].map(|bit| [gate.call(rows), bit, gate.call(rows - 1), bit]));
        }
    }
    tiles
}

/// Asks for an input that a random network turns into the output of a hidden one.
pub(super) fn network(request: &mut Request<'_>) -> Result<Problem, FamilyError> {
    let (columns, wires) = (request.width, request.height);
    request.require_size((2..=MOST_WIRES).contains(&wires), &format!("from 2 to {MOST_WIRES} high"))?;
    let mut gates = ClaimedVec::filled(Gate::Crossing, columns as usize, &request.memory)?;
    gates[..request.number("COMPARATORS", 0..=columns)? as usize].fill(Gate::Comparator);
    request.random.shuffle(&mut gates);

    let mut bits: Vec<Color> = (0..wires).map(|_| request.random.below(2) as Color).collect();
    let mut calls = ClaimedVec::with_capacity(gates.len(), &request.memory)?;
    for gate in &gates {
        let row = request.random.below(wires - 1);
        let pair = bits[row as usize..].first_chunk_mut().expect("a gate has two wires");
        *pair = gate.outputs(*pair);
        calls.push_reserved(gate.call(row));
    }
    let region =
        request.along(request.rectangle().border(Side::South, BLANK), Side::North, calls.iter().copied());
    let region = request.along(region, Side::East, bits);
    Ok(Problem { tiles: TileSet::from_numbered(tiles(wires))?, region: region.build()? })
}
