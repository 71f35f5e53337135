//! Turning a mismatch that no path can mend into a proof, as the cut of the max-flow min-cut theorem does.
//!
//! Give every colour on an edge a *cost* for one of its cells, and the opposite cost for the other. In a tiling all
//! costs cancel. At the mismatch, let the first cell's present colour cost that cell 1, and so cost its neighbour −1.
//! Let each colour that a later move asks of a cell cost that cell −1. A move then gains 1 at its entry and pays 1 at
//! its exit, so no move makes a cell cheaper than it is in the draft. But the mismatch makes the draft's own costs add
//! up to 1. If no other tile is cheaper either, every choice of tiles costs at least 1, and so none is a tiling. That
//! last condition is checked exactly, and where it fails nothing is claimed.

use super::draft::{Draft, HalfEdge};
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Reason, Ticks};
use crate::solver::model::Outcome;
use crate::solver::turn::Turn;
use crate::wang::{Color, Side, TileId};

const TICKS_PER_DEMAND: Ticks = 120;
const TICKS_PER_TILE: Ticks = 40;

/// The costs, as the weights of the `weights` rule: a weight is paid by the cell to the north or west of its edge.
struct Weights(ClaimedMap<(HalfEdge, Color), i8>);

impl Weights {
    /// The half of a shared edge whose side is north or west, which belongs to the cell south or east of the edge.
    /// Also returns the sign that the weight has for the cell of `half`.
    fn edge_of(half: HalfEdge, other: HalfEdge) -> (HalfEdge, i8) {
        if matches!(half.side, Side::North | Side::West) { (half, -1) } else { (other, 1) }
    }

    fn cost(&self, draft: &Draft<'_>, half: HalfEdge, color: Color) -> i64 {
        let Some(other) = draft.facing(half) else { return 0 };
        let (edge, sign) = Self::edge_of(half, other);
        self.0.get(&(edge, color)).map_or(0, |weight| (sign * weight).into())
    }
}

/// The refutation, if the mismatch gives one.
pub fn refute(
    draft: &mut Draft<'_>,
    mismatch: HalfEdge,
    turn: &mut Turn<'_>,
) -> Result<Option<Outcome>, Reason> {
    let Some(weights) = weights_of_reach(draft, mismatch, turn)? else { return Ok(None) };
    if least_total_cost(draft, &weights, turn)? <= 0 {
        return Ok(None);
    }
    let entries =
        weights.0.iter().map(|(&(edge, color), &weight)| (edge.x, edge.y, edge.side, color, weight.into()));
    let proof = draft.task.new_proof().map(|proof| proof.of_weights(draft.task.region, entries, turn));
    Ok(Some(Outcome::Refuted(proof.transpose()?)))
}

/// Gives a cost to every colour that moves from the mismatch can ask of a cell. Unlike the search for a path, this
/// enters a cell by each side that it can. `None` if some move needs no payment, or two demands contradict each other.
fn weights_of_reach(
    draft: &mut Draft<'_>,
    mismatch: HalfEdge,
    turn: &mut Turn<'_>,
) -> Result<Option<Weights>, Reason> {
    let other = draft.facing(mismatch).expect("a mismatch has two cells");
    let mut weights = Weights(ClaimedMap::new(draft.task.memory));
    // The first cell pays for the colour that it has. So either cell gains 1 by taking the other's colour.
    let (edge, sign) = Weights::edge_of(mismatch, other);
    weights.0.insert((edge, draft.color(mismatch)), sign)?;
    let first_demands = [(mismatch, draft.color(other)), (other, draft.color(mismatch))];
    let mut demands = ClaimedVec::collect(first_demands, draft.task.memory)?;
    while let Some((entry, color)) = demands.pop() {
        for number in draft.moves(entry, color, turn)? {
            turn.spend(TICKS_PER_DEMAND)?;
            let found = draft.get_move(number);
            if !draft.allows(draft.cell(entry), found.tile) {
                continue;
            }
            let exit = HalfEdge { side: found.exit, ..entry };
            // Giving up the first cell's colour is paid for already.
            if exit == mismatch || exit == other {
                continue;
            }
            let changed =
                |&next: &HalfEdge| found.color != draft.color(exit) && found.color != draft.color(next);
            let Some(next) = draft.facing(exit).filter(changed) else { return Ok(None) };
            let (edge, sign) = Weights::edge_of(exit, next);
            match weights.0.insert((edge, found.color), sign)? {
                None => demands.push((next, found.color))?,
                Some(earlier) if earlier != sign => return Ok(None),
                Some(_) => {}
            }
        }
    }
    Ok(Some(weights))
}

/// The sum over all cells of the cost of the cheapest tile that each allows. Only cells beside a weight count.
fn least_total_cost(draft: &Draft<'_>, weights: &Weights, turn: &mut Turn<'_>) -> Result<i64, Reason> {
    let (tiles, mut total) = (draft.task.tiles.tiles(), 0);
    let mut is_counted = ClaimedVec::<bool>::zeroed(draft.tiles.len(), draft.task.memory)?;
    for half in weights.0.keys().flat_map(|&(edge, _)| [Some(edge), draft.facing(edge)]).flatten() {
        if std::mem::replace(&mut is_counted[draft.cell(half)], true) {
            continue;
        }
        turn.spend(TICKS_PER_TILE * tiles.len() as Ticks)?;
        let cost = |tile: TileId| {
            let on_side = |side: Side| {
                weights.cost(draft, HalfEdge { side, ..half }, tiles[usize::from(tile)][side as usize])
            };
            Side::ALL.into_iter().map(on_side).sum::<i64>()
        };
        let allowed = (0..tiles.len() as TileId).filter(|&tile| draft.allows(draft.cell(half), tile));
        total += allowed.map(cost).min().expect("the cell allows the tile that it has");
    }
    Ok(total)
}
