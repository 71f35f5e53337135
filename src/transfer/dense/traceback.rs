//! Follows one path back through a plan, choosing at each cell by the values of the states before it.

use std::ops::{Add, Mul};

use bytemuck::Pod;

use super::super::labels::Label;
use super::evaluation::{Compiled, Supervision};
use super::graph::{Edge, NEW, OLD};
use super::kernel::Semiring;
use super::pass::{Start, Worker};
use super::paths::running_sums;
use crate::collections::ClaimedVec;
use crate::limits::{Meter, Reason};

/// The values before each line of a region that is no torus.
pub(crate) struct History<V>(ClaimedVec<ClaimedVec<V>>);

impl Compiled<'_> {
    /// Crosses the region, and keeps the values of lane 0.
    pub(crate) fn history<R: Semiring>(
        &self,
        ring: &R,
        Supervision { interrupt, threads, report }: Supervision<'_>,
    ) -> Result<History<R::Value>, Reason> {
        let memory = &self.plan.model.memory;
        let (sharing, _, _claims) = self.divide_threads(threads, 1);
        let (mut history, mut meter) = (ClaimedVec::new(memory), Meter::unlimited(interrupt));
        history.push(ClaimedVec::filled(R::ONE, 1, memory)?)?;
        Worker::new(self, sharing, interrupt)?.pass(ring, &[Start::ANY], &mut |values| {
            let mut kept = ClaimedVec::with_capacity(values.len() / self.cost.lanes, memory)?;
            for piece in values.chunks(1 << 16) {
                kept.extend(piece.iter().step_by(self.cost.lanes).copied())?;
                meter.spend(4 * piece.len())?;
            }
            report(history.len() as f64 / self.plan.lines.len() as f64);
            Ok(history.push(kept)?)
        })?;
        Ok(History(history))
    }

    /// Tells `lay` the line, place and label of each transition on one path. `choose` picks an index among values.
    pub(crate) fn trace_back<V: Pod + Add<Output = V> + Mul<Output = V>>(
        &self,
        (history, weights): (&History<V>, &[V]),
        mut choose: impl FnMut(&[V]) -> usize,
        mut lay: impl FnMut(u32, u32, Label),
        meter: &mut Meter<'_>,
    ) -> Result<(), Reason> {
        let (plan, memory, width) = (&self.plan, &self.plan.model.memory, self.plan.direction.width as usize);
        let (mut values, mut choices) = (ClaimedVec::new(memory), ClaimedVec::new(memory));
        let mut rank = 0;
        for (line, &step) in plan.lines.iter().enumerate().rev() {
            let (step, old) = (&plan.steps[step as usize], plan.profiles(line));
            let mut word = ClaimedVec::collect(plan.profiles(line + 1).arcs_of(rank), memory)?;
            word.reverse();
            let word = &word[..];
            let edges = |layer: usize| {
                step.graph.leaving_layer(layer).iter().filter(move |edge| edge.arcs[NEW] == word[layer])
            };

            // With the new profile fixed, each block is a single row, and the blocks shrink from cell to cell.
            let mut is_needed = ClaimedVec::filled(false, step.blocks.len(), memory)?;
            (0..width)
                .flat_map(edges)
                .flat_map(|edge| [edge.from, edge.to])
                .for_each(|block| is_needed[block as usize] = block != 0);
            let lens = step
                .blocks
                .iter()
                .zip(&is_needed)
                .map(|(block, &is_needed)| if is_needed { old.size(block[OLD]) } else { 0 });
            let starts = running_sums(lens, memory)?;
            values.clear();
            values.resize(starts[step.blocks.len()], V::zeroed())?;
            let term = |values: &[V], edge: &Edge, column: usize| {
                let block =
                    if edge.from == 0 { &history.0[line][..] } else { &values[starts[edge.from as usize]..] };
                let value = block[old.offset(edge.arcs[OLD]) + column];
                match self.weight_ids[edge.label as usize] {
                    0 => value,
                    weight => value * weights[weight as usize],
                }
            };
            for edge in (0..width).flat_map(edges) {
                for (column, index) in (starts[edge.to as usize]..starts[edge.to as usize + 1]).enumerate() {
                    values[index] = values[index] + term(&values, edge, column);
                    meter.spend(3)?;
                }
            }

            let mut block = step.blocks.len() as u32 - 1;
            rank = 0;
            for layer in (0..width).rev() {
                let entering = || edges(layer).filter(|edge| edge.to == block);
                choices.clear();
                choices.extend(entering().map(|edge| term(&values, edge, rank)))?;
                let edge = entering().nth(choose(&choices)).expect("one of the choices is taken");
                lay(line as u32, (if line % 2 == 0 { layer } else { width - 1 - layer }) as u32, edge.label);
                (block, rank) = (edge.from, rank + old.offset(edge.arcs[OLD]));
            }
            meter.spend(5 * step.graph.edges.len())?;
        }
        Ok(())
    }
}
