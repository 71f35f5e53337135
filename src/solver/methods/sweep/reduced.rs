//! The reduced problem: the cells that the strips could not contract, as one network for the search.
//!
//! Its nodes come strip by strip. Each strip but the first begins with a *joint* for each position, which makes the
//! colour that enters the strip there equal to the one that leaves the strip before. Then come the strip's own nodes.

use super::cell::CONSTANT;
use super::reconstruction::reconstruct;
use super::strip::Strip;
use super::traversal::Strips;
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Meter, OutOfMemory, Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::cdcl::{
    Network, NodeId, Preference, Quad, Relation, RestartPolicy, Searcher, Sequence, Strategy, Tables, Var,
};
use crate::solver::grid::{Edge, ProofTracer};
use crate::solver::model::{Outcome, Task};
use crate::solver::turn::Turn;
use crate::threads::{ThreadBudget, map_in_parallel};
use crate::wang::tiling::{Cell, with_cells};

const TICKS_PER_NODE: Ticks = 10;
const TICKS_PER_TUPLE: Ticks = 20;
/// The column of a joint that holds the later strip's entry.
const JOINT_ENTRY: usize = 1;

pub struct Reduced<'a> {
    task: Task<'a>,
    strips: Strips<'a>,
    nodes: u64,
    search: Box<dyn Searcher>,
    tracer: ProofTracer<'a>,
    spent: Ticks,
}

impl<'a> Reduced<'a> {
    pub(super) fn new(task: Task<'a>, strips: Strips<'a>, turn: &mut Turn<'_>) -> Result<Self, Reason> {
        let network = network_of(task, &strips, turn)?;
        let nodes = network.nodes.len();
        let strategy = Strategy {
            sequence: Sequence::numbered(nodes as u32),
            // Its tuples are not numbered as the tiles are, so their weights do not apply.
            preference: task.seed.map_or(Preference::First, |seed| Preference::Drawn { seed, weights: None }),
            restart_policy: RestartPolicy::StableFirst,
        };
        let search = network.into_search(None, strategy, task.tuning.search, turn)?;
        Ok(Self { task, strips, nodes: nodes as u64, search, tracer: ProofTracer::new(task), spent: 0 })
    }

    pub(super) fn step(&mut self, threads: &ThreadBudget, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let (before, edge_of) = (turn.spent(), |var| edge_of(&self.strips, var));
        let verdict = self.search.run(turn.left(), turn, &mut self.tracer.locating(edge_of))?;
        self.spent += turn.spent() - before;
        Ok(match verdict {
            None => Outcome::Paused,
            Some(false) => Outcome::Refuted(self.tracer.conclude()),
            Some(true) => {
                let mut tiling = self.task.blank_tiling(self.strips[0].changes.layout)?;
                with_cells!(&mut tiling.cells, cells => self.write(cells, threads, turn))?;
                Outcome::Tiled(tiling)
            }
        })
    }

    /// This search does what one of all cells would, at a part of the cost. So it is on course for as long as it has
    /// taken less than a look at each cell would, and after that it is still the better one if it is much smaller.
    pub(super) fn outlook(&self) -> Outlook {
        let (cells, trials) = (self.task.region.positions(), &self.task.tuning.trials);
        if cells < self.task.tuning.sweep.promising_gain * self.nodes {
            Outlook::Probing
        } else if self.spent < trials.ticks + cells {
            Outlook::OnCourse { remaining: trials.ticks_per_cell * self.nodes }
        } else {
            Outlook::Promising
        }
    }

    /// Writes the search's solution into `cells`, each strip on a thread of its own as far as there are threads.
    fn write<T: Cell>(
        &self,
        mut cells: &mut [T],
        threads: &ThreadBudget,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        let (task, tuples, mut next_node) = (self.task, self.search.solution(turn)?, 0);
        let mut parts = Vec::new();
        for strip in &self.strips {
            let (joints, len) = (next_node..next_node + strip.entries.len(), strip.positions_logged());
            let entry_value =
                |node: usize| self.search.values_of(node as NodeId, tuples[node] as usize)[JOINT_ENTRY] as u8;
            let mut entry_values = ClaimedVec::collect(joints.clone().map(entry_value), task.memory)?;
            entry_values.resize(strip.changes.line_len, 0)?;
            next_node = joints.end + strip.nodes.len();
            let own_cells = if strip.backward {
                cells.split_off_mut(cells.len() - len..)
            } else {
                cells.split_off_mut(..len)
            };
            let own_cells = own_cells.expect("the strips cover the region");
            parts.push((strip, entry_values, &tuples[joints.end..next_node], own_cells));
        }
        let (threads, mut parts) = (threads.take(parts.len() - 1, task.memory), parts.into_iter());
        while parts.len() > 0 {
            let written =
                map_in_parallel(parts.by_ref().take(threads.count()), |(strip, values, tuples, cells)| {
                    let mut meter = Meter::unlimited(task.interrupt);
                    reconstruct(strip, values, tuples, cells, &mut meter).map(|()| meter.spent())
                });
            turn.charge(written.into_iter().sum::<Result<Ticks, Reason>>()?);
        }
        Ok(())
    }
}

/// The tables and the nodes of the network so far.
struct Builder {
    relations: ClaimedVec<Relation>,
    nodes: ClaimedVec<(u32, Quad<Var>)>,
}

/// A strip, and what has to be added to its own numbers of variables to get those of the network.
#[derive(Clone, Copy)]
struct Numbered<'s, 'a>(&'s Strip<'a>, Var);

impl Numbered<'_, '_> {
    fn var(self, own: Var) -> Var {
        if own == CONSTANT { CONSTANT } else { own + self.1 }
    }
}

fn network_of(task: Task<'_>, strips: &Strips<'_>, turn: &mut Turn<'_>) -> Result<Network, Reason> {
    let (memory, nodes) =
        (task.memory, strips.iter().map(|strip| strip.entries.len() + strip.nodes.len()).sum());
    if 2 * nodes as u64 > Network::MOST_VARIABLES {
        return Err(memory.too_many_to_number().into());
    }
    let mut builder =
        Builder { relations: ClaimedVec::new(memory), nodes: ClaimedVec::with_capacity(nodes, memory)? };
    let (mut sizes, mut previous) = (ClaimedVec::filled(1, 1, memory)?, None);
    for strip in strips {
        let current = Numbered(strip, sizes.len() as Var - 1);
        sizes.extend(strip.sizes())?;
        if let Some(previous) = previous.replace(current) {
            builder.add_joints(previous, current)?;
        }
        builder.add_cells(current, turn)?;
    }
    let mut network = Network::new(Tables::new(builder.relations, task.tables.limits)?, nodes, sizes)?;
    builder.nodes.iter().for_each(|&(table, vars)| network.add_node(table, vars));
    Ok(network)
}

impl Builder {
    fn add_table(
        &mut self,
        sizes: Quad<u32>,
        tuples: impl Iterator<Item = Quad<u32>>,
    ) -> Result<u32, OutOfMemory> {
        let tuples = ClaimedVec::collect(tuples, self.relations.memory())?;
        self.relations.push(Relation { sizes, tuples })?;
        Ok(self.relations.len() as u32 - 1)
    }

    fn add_cells(
        &mut self,
        numbered @ Numbered(strip, _): Numbered<'_, '_>,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        let mut tables = ClaimedVec::filled(None, strip.reviser.kinds.len(), self.nodes.memory())?;
        for &(id, vars) in &strip.nodes {
            turn.spend(TICKS_PER_NODE)?;
            let table = match tables[usize::from(id)] {
                Some(table) => table,
                None => {
                    let kind = strip.reviser.kind(id);
                    turn.charge(TICKS_PER_TUPLE * kind.tiles.len() as Ticks);
                    let tuples = kind.tiles.iter().map(|&(_, values)| values.map(u32::from));
                    *tables[usize::from(id)].insert(self.add_table(kind.sizes.map(u32::from), tuples)?)
                }
            };
            self.nodes.push_reserved((table, vars.map(|var| numbered.var(var))));
        }
        Ok(())
    }

    fn add_joints(&mut self, earlier: Numbered<'_, '_>, later: Numbered<'_, '_>) -> Result<(), OutOfMemory> {
        let mut tables = ClaimedMap::new(self.nodes.memory());
        for (exit, entry) in earlier.0.front.slots.iter().zip(&later.0.entries) {
            let lists = (exit.entry(), entry.entry());
            if !tables.contains_key(&lists) {
                // A free edge has no list of colours, but one value on both sides.
                let [leaving, entering] =
                    [earlier.0.reviser.colors.get(lists.0), later.0.reviser.colors.get(lists.1)]
                        .map(|colors| if colors.is_empty() { &[0] } else { colors });
                let equal = |(value, color)| {
                    Some([value, entering.iter().position(|other| other == color)? as u32, 0, 0])
                };
                let sizes = [leaving.len() as u32, entering.len() as u32, 1, 1];
                tables.insert(lists, self.add_table(sizes, (0..).zip(leaving).filter_map(equal))?)?;
            }
            self.nodes.push_reserved((
                tables[&lists],
                [earlier.var(exit.var), later.var(entry.var), CONSTANT, CONSTANT],
            ));
        }
        Ok(())
    }
}

/// The edge that a variable of the network stands for.
fn edge_of<'s>(strips: &'s Strips<'_>, mut var: Var) -> Edge<'s> {
    for strip in strips {
        let own_variables = strip.sizes().len() as Var;
        if var <= own_variables {
            return strip.edge(var);
        }
        var -= own_variables;
    }
    unreachable!("each variable belongs to a strip")
}
