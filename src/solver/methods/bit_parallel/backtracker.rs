//! Backtracking in every lane at once.
//!
//! A decision splits an edge into one value and all the others. In the first [`LANE_BITS`] decisions, one bit of a lane's
//! number says which side it takes, so both sides are searched at once. In later decisions a lane takes one side at
//! random, and the other after backtracking.

use std::ops::Range;

use super::domains::{Checkpoint, Domains, EdgeId};
use super::mask::{LANE_BITS, LANES, Mask};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory, Reason, Ticks};
use crate::solver::cdcl::Sequence;
use crate::solver::grid::Shape;
use crate::solver::model::{ProofWriter, axis_of};
use crate::solver::turn::Turn;
use crate::wang::Color;

const TICKS_PER_DECISION: Ticks = 100;
const TICKS_PER_EDGE: Ticks = 8;
const TICKS_PER_LITERAL: Ticks = 20;

/// The value that some lanes decide on.
#[derive(Clone, Copy, Debug)]
struct Choice {
    edge: EdgeId,
    slot: usize,
    lanes: Mask,
}

#[derive(Debug)]
struct Level {
    before: Checkpoint,
    /// Where its choices are in [`Backtracker::choices`]. Each live lane has one.
    choices: Range<usize>,
    /// The lanes that take their value, while the others rule it out.
    takes: Mask,
    /// Whether the other side of the decision is still to be searched.
    is_first: bool,
    /// No lane has an open edge before this place in the sequence.
    cursor: u32,
    /// The length of [`Backtracker::clauses`] when it began.
    clauses: usize,
}

#[derive(Debug)]
pub struct Backtracker {
    sequence: Sequence,
    levels: ClaimedVec<Level>,
    choices: ClaimedVec<Choice>,
    decisions: u64,
    /// The numbers of the clauses that no later one implies.
    clauses: ClaimedVec<u64>,
}

/// A proof under way, and the colour of each value on each axis.
pub struct Writer<'a> {
    pub proof: &'a mut ProofWriter,
    pub shape: Shape,
    pub colors: [&'a [Color]; 2],
}

impl Backtracker {
    pub fn new(sequence: Sequence, memory: &Memory) -> Self {
        Self {
            sequence,
            levels: ClaimedVec::new(memory),
            choices: ClaimedVec::new(memory),
            decisions: 0,
            clauses: ClaimedVec::new(memory),
        }
    }

    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    /// Decides an edge in each live lane. If a lane has none left, it is a solution, and is returned instead.
    pub fn branch(
        &mut self,
        domains: &mut Domains,
        turn: &mut Turn<'_>,
    ) -> Result<Option<usize>, OutOfMemory> {
        let (mut undecided, first_choice) = (domains.alive, self.choices.len());
        self.choices.reserve(domains.alive.len() as usize)?;
        let has_open_edge =
            |cell| domains.edges_of(cell).any(|edge| !(domains.open_lanes(edge) & domains.alive).is_empty());
        let from = self.levels.last().map_or(0, |level| level.cursor);
        let cursor = self.sequence.find(from, |cell| has_open_edge(cell).then_some(()));
        let last = cursor.and_then(|(cursor, ())| {
            self.sequence.find(cursor, |cell| {
                domains
                    .edges_of(cell)
                    .for_each(|edge| choose_at(domains, edge, &mut undecided, &mut self.choices));
                undecided.is_empty().then_some(())
            })
        });
        let (Some((cursor, ())), Some((last, ()))) = (cursor, last) else {
            return Ok(Some(undecided.lanes().next().expect("a lane is alive")));
        };
        turn.charge(TICKS_PER_DECISION + 4 * TICKS_PER_EDGE * Ticks::from(last - from));
        let depth = self.depth();
        self.decisions += 1;
        let takes = if depth < LANE_BITS {
            Mask::of(|lane| lane >> depth & 1 == 0)
        } else {
            Mask::random(self.decisions)
        };
        let clauses = self.clauses.len();
        self.levels.push(Level {
            before: domains.checkpoint(),
            choices: first_choice..self.choices.len(),
            takes,
            is_first: true,
            cursor,
            clauses,
        })?;
        self.apply(domains, turn).map(|()| None)
    }

    fn apply(&self, domains: &mut Domains, turn: &mut Turn<'_>) -> Result<(), OutOfMemory> {
        let level = self.levels.last().expect("there is a decision");
        for choice in &self.choices[level.choices.clone()] {
            domains.decide(choice.edge, choice.slot, choice.lanes, level.takes)?;
        }
        turn.decisions += 1;
        turn.charge(TICKS_PER_EDGE * level.choices.len() as Ticks);
        Ok(())
    }

    /// Once no lane is left, takes the other side of the latest decision that has one. Returns false if none has.
    pub fn backtrack(
        &mut self,
        domains: &mut Domains,
        mut writer: Option<Writer<'_>>,
        turn: &mut Turn<'_>,
    ) -> Result<bool, Reason> {
        turn.conflicts += 1;
        while let Some(level) = self.levels.last() {
            let (depth, is_first) = (self.depth() - 1, level.is_first);
            if let Some(writer) = writer.as_mut().filter(|_| is_first) {
                self.refute(domains, writer, turn)?;
            }
            if is_first && depth >= LANE_BITS {
                let level = &mut self.levels[depth];
                (level.takes, level.is_first) = (!level.takes, false);
                domains.restore(level.before);
                self.apply(domains, turn)?;
                return Ok(true);
            }
            self.choices.truncate(self.levels[depth].choices.start);
            self.levels.pop();
        }
        Ok(false)
    }

    /// Writes that no lane's decisions lead to a tiling. Of the two sides of a decision, the second needs
    /// no clause: propagation goes there by itself.
    fn refute(
        &mut self,
        domains: &Domains,
        writer: &mut Writer<'_>,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        let (top, depth) = (self.levels.last().expect("there is a decision"), self.depth() - 1);
        let distinct = if depth < LANE_BITS { 1 << depth } else { LANES };
        let implied = if depth < LANE_BITS { 0..0 } else { top.clauses..self.clauses.len() };
        for lane in top.before.alive.lanes().take_while(|&lane| lane < distinct) {
            for level in &self.levels {
                let choice = self.choices[level.choices.clone()]
                    .iter()
                    .find(|choice| choice.lanes.has(lane))
                    .expect("it was alive");
                let (x, y, side) = writer.shape.place_of_variable(domains.edges[choice.edge as usize].var);
                let color = [writer.colors[axis_of(side)][domains.values[choice.slot] as usize]];
                if level.takes.has(lane) {
                    writer.proof.with_room(1)?.none_of(x, y, side, color);
                } else {
                    writer.proof.with_room(1)?.one_of(x, y, side, color);
                }
            }
            turn.spend(TICKS_PER_LITERAL * self.levels.len() as Ticks)?;
            self.clauses.push(writer.proof.with_room(0)?.end_clause())?;
        }
        for clause in self.clauses.drain(implied) {
            writer.proof.with_room(0)?.delete(clause);
        }
        Ok(())
    }
}

/// Lets the `undecided` lanes in which an edge is open choose its first value.
fn choose_at(domains: &Domains, edge: EdgeId, undecided: &mut Mask, choices: &mut ClaimedVec<Choice>) {
    let mut open = domains.open_lanes(edge) & *undecided;
    *undecided = *undecided & !open;
    for slot in domains.edges[edge as usize].slots.clone() {
        let lanes = open & domains.masks[slot];
        if !lanes.is_empty() {
            choices.push_reserved(Choice { edge, slot, lanes });
            open = open & !lanes;
        }
    }
}
