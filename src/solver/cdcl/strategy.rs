//! How a search goes about its decisions. The strategy never changes an answer, but often the time by a factor of hundreds.

use std::sync::Arc;

use super::network::NodeId;
use crate::collections::ClaimedVec;

#[derive(Clone, Debug)]
pub struct Strategy {
    pub sequence: Sequence,
    pub preference: Preference,
    pub restart_policy: RestartPolicy,
}

/// How a search reacts to conflicts. [`restart`](super::restart) describes the two modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RestartPolicy {
    /// It never restarts, and keeps to its sequence wherever the conflicts are.
    Never,
    Stable,
    Focused,
    /// The modes alternate, from stable mode.
    StableFirst,
    /// The modes alternate, from focused mode.
    FocusedFirst,
}

/// The order in which nodes are decided. The search ends when these nodes are, so it may leave out nodes that
/// should only propagate.
#[derive(Clone, Debug)]
pub enum Sequence {
    /// Line by line through nodes that are numbered as a grid. `step` leads to the next node of a line, and
    /// `line_step` from the start of a line to that of the next.
    Scan {
        first: NodeId,
        line_len: u32,
        lines: u32,
        step: i32,
        line_step: i32,
    },
    Listed(Arc<ClaimedVec<NodeId>>),
}

impl Sequence {
    /// The first `nodes` nodes, in order.
    pub fn numbered(nodes: u32) -> Self {
        Self::Scan { first: 0, line_len: nodes, lines: 1, step: 1, line_step: 0 }
    }

    /// The first place from `from` on whose node `pick` accepts, and what it makes of the node.
    #[inline(always)]
    pub fn find<T>(&self, from: u32, mut pick: impl FnMut(NodeId) -> Option<T>) -> Option<(u32, T)> {
        match *self {
            Self::Listed(ref nodes) => {
                (from..).zip(&nodes[from as usize..]).find_map(|(place, &node)| Some((place, pick(node)?)))
            }
            Self::Scan { first, line_len, lines, step, line_step } => {
                let (first_line, mut start) = (from.checked_div(line_len)?, from % line_len);
                (first_line..lines).find_map(|line| {
                    let line_start = first.wrapping_add_signed(line as i32 * line_step);
                    (std::mem::take(&mut start)..line_len).find_map(|place| {
                        Some((
                            line * line_len + place,
                            pick(line_start.wrapping_add_signed(place as i32 * step))?,
                        ))
                    })
                })
            }
        }
    }
}

/// Which of a node's tuples a decision steers towards.
#[derive(Clone, Debug)]
pub enum Preference {
    First,
    Last,
    /// The first in an order of the tuples that depends on the seed, and is the same at every node.
    Shuffled(u64),
    /// One drawn anew for each decision, by the tuples' weights if there are any.
    Drawn {
        seed: u64,
        weights: Option<Arc<[f64]>>,
    },
}

impl Preference {
    /// The same for tuples that are not the tiles, to which their weights do not apply.
    pub fn unweighted(self) -> Self {
        if let Self::Drawn { seed, .. } = self { Self::Drawn { seed, weights: None } } else { self }
    }
}
