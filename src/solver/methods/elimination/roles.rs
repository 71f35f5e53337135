//! Classifies a cell as settled, a crossing or a gate, by the tiles that remain after propagation.

use crate::collections::ClaimedVec;
use crate::solver::cdcl::{Quad, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role {
    pub kind: Kind,
    /// Whether each axis has several colours, and hands on the one that enters.
    pub carries: [bool; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Each of its edges has one colour left.
    Settled,
    /// It only hands colours on, and any colour on one axis goes with any on the other.
    Crossing,
    /// It constrains its edges in some other way.
    Gate,
}

impl Role {
    /// The role of a cell with these tuples, which it may reorder. A wire can pass only on an axis that `may_carry`.
    pub fn of(tuples: &mut ClaimedVec<Quad<Value>>, may_carry: [bool; 2]) -> Self {
        let is_open = [0, 1].map(|axis: usize| {
            tuples
                .iter()
                .any(|tuple| tuple[axis] != tuples[0][axis] || tuple[axis + 2] != tuples[0][axis + 2])
        });
        let carries = [0, 1].map(|axis: usize| {
            is_open[axis] && may_carry[axis] && tuples.iter().all(|tuple| tuple[axis] == tuple[axis + 2])
        });
        let kind = if is_open == [false; 2] {
            Kind::Settled
        } else if is_open == carries && are_independent(tuples) {
            Kind::Crossing
        } else {
            Kind::Gate
        };
        Self { kind, carries }
    }
}

/// Whether every colour to the north goes with the same colours to the east.
fn are_independent(tuples: &mut ClaimedVec<Quad<Value>>) -> bool {
    tuples.sort_unstable();
    tuples.dedup();
    let mut by_north =
        tuples.chunk_by(|one, other| one[0] == other[0]).map(|group| group.iter().map(|tuple| tuple[1]));
    let first = by_north.next().expect("there is a tuple");
    by_north.all(|other| other.eq(first.clone()))
}
