//! Listing solutions without repeats, in memory that does not grow with their number.
//!
//! The decisions behind a solution determine it. So every other solution agrees with some first few of them, and
//! differs at the next. After the solution a = 1, b = 2, for example, the rest are those with a = 1, b ≠ 2, and those
//! with a ≠ 1. The search is held to each such *path* in turn, as by assumptions. What it learns follows from the
//! network alone, so it stays true on every path, and no blocking clauses pile up.

use super::network::{NO_TABLE, NodeId, Var};
use super::propagate::Antecedent;
use super::search::Search;
use super::table::Table;
use super::values::{Value, Values};
use crate::collections::ClaimedVec;
use crate::limits::OutOfMemory;

#[derive(Clone, Copy, Debug)]
pub struct Branch {
    var: Var,
    value: Value,
    /// Whether the variable takes any other value, since the branch with this one is finished.
    negated: bool,
}

impl<T: Table> Search<T> {
    /// Decides as the path says, or returns false if that is ruled out.
    pub fn follow(&mut self, Branch { var, value, negated }: Branch) -> Result<bool, OutOfMemory> {
        let (domain, value_alone) = (&self.domains[var as usize], Values::of(value));
        let kept = if negated { domain.minus(&value_alone) } else { domain.and(&value_alone) };
        if kept.is_empty() {
            return Ok(false);
        }
        let narrows = !domain.is_within(&kept);
        self.open_level(var, value)?;
        if narrows {
            self.narrow(var, &kept, Antecedent::Decision);
        }
        Ok(true)
    }

    /// After an answer, moves to the next path. Returns false if none is left. With a `focus`, later
    /// solutions differ from this one at those nodes.
    pub fn take_next_path(&mut self, focus: Option<&[NodeId]>) -> Result<bool, OutOfMemory> {
        match focus {
            Some(focus) if self.is_solved() => self.extend_path_over(focus)?,
            Some(_) => {}
            None => {
                let decisions = self.levels.iter().skip(self.path.len());
                self.path.extend(decisions.map(|level| Branch {
                    var: level.var,
                    value: level.value,
                    negated: false,
                }))?;
            }
        }
        while let Some(branch) = self.path.pop() {
            if !branch.negated && !self.is_refuted {
                self.backtrack(self.path.len());
                self.path.push_reserved(Branch { negated: true, ..branch });
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_solved(&self) -> bool {
        !self.is_refuted && self.open == 0 && self.levels.len() >= self.path.len()
    }

    /// Makes the path decide the variables of `focus` as the current solution has them.
    fn extend_path_over(&mut self, focus: &[NodeId]) -> Result<(), OutOfMemory> {
        let nodes = focus.iter().map(|&node| &self.network.nodes[node as usize]);
        let vars = nodes.filter(|node| node.table != NO_TABLE).flat_map(|node| node.scope);
        let branches = vars.filter(|&var| self.vars[var as usize].is_shared()).map(|var| Branch {
            var,
            value: self.domains[var as usize].lowest(),
            negated: false,
        });
        let branches = ClaimedVec::collect(branches, self.memory())?;
        self.backtrack(self.path.len());
        for &branch in &branches {
            if !self.domains[branch.var as usize].is_single() {
                self.path.push(branch)?;
                let holds = self.follow(branch)? && self.propagate(u64::MAX)?.is_none();
                assert!(holds, "a part of a solution has no conflict");
            }
        }
        Ok(())
    }
}
