//! The step from the profiles before a line to those after it, and its division into stages.
//!
//! Within a line, a state is a stack of new symbols, what one cell passes to the next, and a stack of old symbols.
//! The states that share a node of the line and a node of each automaton form a *block*: a dense matrix with a row
//! for each new stack and a column for each old one. The blocks are the nodes of the product of the three graphs, and
//! each edge of it adds some columns of one block to some rows of the next.

use std::ops::Range;

use super::automaton::Automaton;
use super::graph::{Graph, NEW, OLD};
use super::planner::AutomatonId;
use crate::collections::ClaimedVec;
use crate::limits::{Meter, OutOfMemory, Reason};

/// No stage has more cells than this, which bounds the time to choose them.
const LONGEST_STAGE: usize = 24;

pub(super) struct Step {
    /// The profiles before and after the line.
    pub(super) automata: [AutomatonId; 2],
    pub(super) graph: Graph,
    /// For each block, its node in the old automaton and in the new one.
    pub(super) blocks: ClaimedVec<[u32; 2]>,
    layers: ClaimedVec<Layer>,
}

/// The sizes of what lies between two cells.
#[derive(Clone, Copy, Default)]
struct Layer {
    states: f64,
    /// The additions that make it from the layer before.
    additions: f64,
    /// The rows and the columns of its blocks, in all.
    rows: f64,
    columns: f64,
    /// About how many pairs of nodes of the two automata its blocks have.
    pairs: f64,
}

/// How a step is going to be used.
#[derive(Clone, Copy)]
pub(super) struct Use {
    /// The number of values that each state has side by side.
    pub(super) lanes: f64,
    /// How often it is run.
    pub(super) runs: f64,
}

impl Step {
    pub(super) fn new(
        line: &Graph,
        ids: [AutomatonId; 2],
        automata: &[Automaton],
        meter: &mut Meter<'_>,
    ) -> Result<Self, Reason> {
        let [old, new] = ids.map(|id| &automata[id as usize]);
        let graph = line.product(OLD, &old.pop, meter)?.product(NEW, &new.push, meter)?;
        let mut blocks = ClaimedVec::filled([old.top(), 0], graph.node_count(), line.memory())?;
        for edge in &graph.edges {
            blocks[edge.to as usize] = [old.arc(edge.arcs[OLD]).from, new.arc(edge.arcs[NEW]).to];
        }
        let mut layers = ClaimedVec::filled(Layer::default(), graph.steps() + 1, line.memory())?;
        for (number, layer) in layers.iter_mut().enumerate() {
            for &[columns, rows] in &blocks[graph.layer(number)] {
                let (columns, rows) = (old.sizes[columns as usize], new.sizes[rows as usize]);
                layer.states += rows * columns;
                (layer.rows, layer.columns) = (layer.rows + rows, layer.columns + columns);
            }
            let pairs = old.pop.layer(number).len() * new.push.layer(number).len();
            layer.pairs = pairs.min(graph.layer(number).len()) as f64;
            if let Some(before) = number.checked_sub(1) {
                let moved = graph.leaving_layer(before).iter().map(|edge| {
                    new.sizes[blocks[edge.from as usize][NEW] as usize]
                        * old.sizes[blocks[edge.to as usize][OLD] as usize]
                });
                layer.additions = (moved.sum::<f64>() - layer.states).max(layer.states / 4.0);
            }
        }
        Ok(Self { automata: ids, graph, blocks, layers })
    }

    /// The number of states before the cell with this number.
    pub(super) fn states(&self, layer: usize) -> f64 {
        self.layers[layer].states
    }

    /// The cheapest division of the line into stages, and the ticks that all its runs are expected to take.
    pub(super) fn divide(&self, usage: Use) -> Result<(ClaimedVec<Range<usize>>, f64), OutOfMemory> {
        let (cells, memory) = (self.graph.steps(), self.graph.memory());
        // For the cells from each one on, the least cost and the end of the first stage.
        let mut best = ClaimedVec::filled((0.0, cells), cells + 1, memory)?;
        for start in (0..cells).rev() {
            let ends = start + 1..=cells.min(start + LONGEST_STAGE);
            let costs = ends.map(|end| (self.cost(start..end, usage) + best[end].0, end));
            best[start] = costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a stage has a cell");
        }
        let next = |stage: &Range<usize>| (stage.end < cells).then(|| stage.end..best[stage.end].1);
        Ok((ClaimedVec::collect(std::iter::successors(Some(0..best[0].1), next), memory)?, best[0].0))
    }

    /// The ticks to compile a stage and to run it. A longer stage saves a pass through memory, but its programs are
    /// larger, and each is run on fewer values.
    fn cost(&self, cells: Range<usize>, Use { lanes, runs }: Use) -> f64 {
        let (first, last) = (self.layers[cells.start], self.layers[cells.end]);
        if first.states == 0.0 {
            return 0.0;
        }
        let (rows, columns) = (first.states / first.columns, last.states / last.rows);
        let inner = &self.layers[cells.start + 1..=cells.end];
        let additions: f64 = inner.iter().map(|layer| layer.additions).sum();
        let states = inner.iter().map(|layer| layer.states).sum::<f64>() + first.states;
        let (batch, programs) = (rows * columns, first.pairs.max(last.pairs));

        let slots = first.states.max(last.states) / batch / programs;
        // The slots outgrow the first cache and then the second, and the arrays outgrow the second and then the third.
        let per_addition = 0.025 * (1.0 + (slots / 300.0).min(1.0) + slots / 3000.0);
        let values = first.states * lanes;
        let per_move = 0.06 + 0.09 * (values / 2e5).min(1.0) + 0.2 * (values / 8e6).min(1.0);
        let per_row = if lanes > 1.0 || cells.end == self.graph.steps() { 0.1 } else { 0.7 };
        let moving = (first.states + last.states) * lanes * per_move + first.states / columns * per_row;
        let partial_vectors = (additions + 3.0 * (first.states + last.states)) / batch;
        let run = additions * lanes * per_addition + moving + partial_vectors + 30.0 * programs + 100.0;
        runs * run + (6.0 * states + 25.0 * additions) / batch + 3000.0
    }
}
