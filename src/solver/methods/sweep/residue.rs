//! The cells that the strips could not contract, as one network for the search.

use rustc_hash::FxHashMap;

use super::kinds::Kind;
use super::line::CONSTANT;
use super::strip::Strip;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::solver::cdcl::{Network, Quad, Relation, TableLimits, Tables, Var};
use crate::solver::grid::Edge;

/// For each strip in turn: a node per position that joins it to the strip before, then its own.
pub struct Residue {
    tables: Vec<(Quad<u8>, Vec<Quad<u8>>)>,
    nodes: Vec<(u32, Quad<Var>)>,
    sizes: Vec<u8>,
}

/// The column of a joining node that holds the later strip's entry.
pub const JOINED_ENTRY: usize = 1;

impl Residue {
    pub fn new(strips: &[Strip<'_>]) -> Self {
        let nodes = strips.iter().map(|strip| strip.entries.len() + strip.nodes.len()).sum();
        let mut residue = Self { tables: Vec::new(), nodes: Vec::with_capacity(nodes), sizes: vec![1] };
        let mut previous: Option<(&Strip<'_>, Var)> = None;
        for strip in strips {
            let offset = residue.sizes.len() as Var - 1;
            residue.sizes.extend_from_slice(&strip.sizes[1..]);
            if let Some(previous) = previous {
                residue.join(previous, (strip, offset));
            }
            let mut tables = vec![None; strip.kinds.all().len()];
            for &(kind, vars) in &strip.nodes {
                let table = *tables[usize::from(kind)].get_or_insert_with(|| {
                    let Kind { sizes, tiles, .. } = strip.kinds.get(kind);
                    residue.add_table(*sizes, tiles.iter().map(|&(_, values)| values).collect())
                });
                residue.nodes.push((table, vars.map(|var| shifted(var, offset))));
            }
            previous = Some((strip, offset));
        }
        residue
    }

    /// Makes each colour that leaves one strip equal to the one that enters the next.
    fn join(
        &mut self,
        (earlier, earlier_offset): (&Strip<'_>, Var),
        (later, later_offset): (&Strip<'_>, Var),
    ) {
        let mut tables = FxHashMap::default();
        for (exit, entry) in earlier.front.slots.iter().zip(&later.entries) {
            let table = *tables.entry((exit.entry(), entry.entry())).or_insert_with(|| {
                let (leaving, entering) =
                    (earlier.kinds.colors.get(exit.entry()), later.kinds.colors.get(entry.entry()));
                let equal = |(from, color)| {
                    Some([from, entering.iter().position(|other| other == color)? as u8, 0, 0])
                };
                let pairs = if leaving.is_empty() {
                    vec![[0; 4]]
                } else {
                    (0..).zip(leaving).filter_map(equal).collect()
                };
                self.add_table([leaving.len().max(1) as u8, entering.len().max(1) as u8, 1, 1], pairs)
            });
            let vars =
                [shifted(exit.var, earlier_offset), shifted(entry.var, later_offset), CONSTANT, CONSTANT];
            self.nodes.push((table, vars));
        }
    }

    fn add_table(&mut self, sizes: Quad<u8>, tuples: Vec<Quad<u8>>) -> u32 {
        self.tables.push((sizes, tuples));
        self.tables.len() as u32 - 1
    }

    pub fn into_network(self, limits: TableLimits, memory: &Memory) -> Result<Network, OutOfMemory> {
        let sizes = ClaimedVec::collect(self.sizes.into_iter().map(u32::from), memory)?;
        let mut relations = ClaimedVec::new(memory);
        for (sizes, tuples) in self.tables {
            let tuples = ClaimedVec::collect(tuples.into_iter().map(|values| values.map(u32::from)), memory)?;
            relations.push(Relation { sizes: sizes.map(u32::from), tuples })?;
        }
        let mut network = Network::new(Tables::new(relations, limits)?, self.nodes.len(), sizes)?;
        for &(table, vars) in &self.nodes {
            network.add_node(table, vars);
        }
        Ok(network)
    }
}

/// The edge that a variable of the strips' residue stands for.
pub fn edge_of<'s>(strips: &'s [Strip<'_>], mut var: Var) -> Edge<'s> {
    for strip in strips {
        match var.checked_sub(strip.sizes.len() as Var) {
            Some(beyond) => var = beyond + 1,
            None => return strip.edge(var),
        }
    }
    unreachable!("each variable belongs to a strip")
}

fn shifted(var: Var, offset: Var) -> Var {
    if var == CONSTANT { CONSTANT } else { var + offset }
}
