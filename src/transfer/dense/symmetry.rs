//! Tells whether the second half of a region is the first half flipped or turned, so that one half need be crossed.
//!
//! It is so if the matrix of each line is the transpose of that of the line as far from the other end. The matrices
//! are too large to compare, so each is multiplied on both sides by a tensor product of pseudo-random vectors, one
//! for each place, which is a sum over the paths of its graph. By the Schwartz–Zippel lemma, different matrices give
//! the same number with a chance of about the width in 2⁶⁰.

use super::super::labels::Labels;
use super::graph::{NEW, OLD, spend};
use super::planner::StepId;
use super::step::Step;
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Meter, Reason};
use crate::wang::random::Random;

const PRIME: u64 = (1 << 61) - 1;
const TICKS_PER_EDGE: usize = 25;

/// What a pseudo-random number stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Variable {
    Symbol { side: usize, place: usize, symbol: u32 },
    Weight { class: u32 },
}

/// Whether each of `lines` in the first half is the transpose of its counterpart, with its places reversed if the
/// region `is_turned`. `weights` are the labels and the class of each tile.
pub(super) fn is_palindrome(
    steps: &[Step],
    lines: &[StepId],
    is_turned: bool,
    (labels, classes): (&Labels, &[u32]),
    meter: &mut Meter<'_>,
) -> Result<bool, Reason> {
    let memory = steps[0].graph.memory();
    let (mut variables, mut random) = (ClaimedMap::new(memory), Random::new(0));
    let mut fingerprint = |number: usize, is_transposed: bool, meter: &mut Meter<'_>| {
        let graph = &steps[lines[number] as usize].graph;
        let runs_back = (number % 2 == 1) != (is_transposed && is_turned);
        let mut sums = ClaimedVec::filled(0, graph.node_count(), memory)?;
        sums[0] = 1;
        for layer in 0..graph.steps() {
            let place = if runs_back { graph.steps() - 1 - layer } else { layer };
            for edge in graph.leaving_layer(layer) {
                let symbols = [OLD, NEW].map(|side| Variable::Symbol {
                    side: side ^ usize::from(is_transposed),
                    place,
                    symbol: edge.symbols[side],
                });
                let weights = labels.get(edge.label).iter().map(|placed| classes[usize::from(placed.tile)]);
                let weights = weights.filter(|&class| class != 0).map(|class| Variable::Weight { class });
                let mut product = sums[edge.from as usize];
                for variable in symbols.into_iter().chain(weights) {
                    let value = *variables.entry(variable)?.or_insert_with(|| random.word() % PRIME);
                    product = (u128::from(product) * u128::from(value) % u128::from(PRIME)) as u64;
                }
                sums[edge.to as usize] = (sums[edge.to as usize] + product) % PRIME;
                spend(meter, TICKS_PER_EDGE)?;
            }
        }
        Ok::<_, Reason>(sums[graph.node_count() - 1])
    };
    let mut compared = ClaimedMap::new(memory);
    for (first, last) in (0..lines.len() / 2).zip((0..lines.len()).rev()) {
        let is_new = compared.insert((lines[first], lines[last]), ())?.is_none();
        if is_new && fingerprint(first, false, meter)? != fingerprint(last, true, meter)? {
            return Ok(false);
        }
    }
    Ok(true)
}
