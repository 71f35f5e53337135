//! Traces each conflict of a proof by clauses back to the cells, constraints and clauses behind it,
//! a colour at a time.

use super::nodes::Nodes;
use super::part::{Part, Whole};
use crate::check::proof::TooLarge;
use crate::check::proof::blocks::Recoding;
use crate::check::proof::board::Board;
use crate::check::proof::budget::Budget;
use crate::check::proof::observer::{Cause, Colors, Observer};
use crate::check::proof::window::{Cell, Edge};
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Memory, OutOfMemory};
use crate::solver::Proof;
use crate::wang::{Color, Region, Side};

/// Something that a conflict rests on. The numbers are indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Need {
    Cell(Cell),
    Constraint(u32),
    Clause(u32),
    /// That an event took a colour from its edge.
    Loss(u32, Color),
}

/// An edge has lost colours.
#[derive(Clone, Copy)]
struct Event {
    edge: Edge,
    cause: Cause,
    /// The event before on the same edge, from 1, or 0.
    previous: u32,
}

/// A clause, cut down to the assumptions that its conflict needs.
struct Clause {
    /// Sorted. One of the edges has its colour.
    choices: ClaimedVec<(Edge, Color)>,
    /// What it rests on, of all that held before its assumptions.
    needs: ClaimedVec<Need>,
}

pub struct Tracer<'a> {
    whole: &'a Whole<'a>,
    region: &'a Region,
    budget: &'a Budget<'a>,
    /// From the start of the check, and until memory runs out.
    trace: Result<Option<Trace<'a>>, TooLarge>,
}

impl<'a> Tracer<'a> {
    pub fn new(whole: &'a Whole, region: &'a Region, budget: &'a Budget) -> Self {
        Self { whole, region, budget, trace: Ok(None) }
    }

    /// After a check that succeeded: what the proof needs, and if it was by clauses its needed steps.
    pub fn finish(self) -> Result<(Part, Option<ClaimedVec<u8>>), TooLarge> {
        let trace = self.trace?.expect("the check has started");
        if trace.is_refuted {
            trace.trim()
        } else {
            Ok((trace.nodes.part(|_| true, |_| true, self.budget)?, None))
        }
    }

    fn attempt(&mut self, step: impl FnOnce(&mut Trace) -> Result<(), TooLarge>) {
        if let Ok(Some(trace)) = &mut self.trace
            && let Err(error) = step(trace)
        {
            self.trace = Err(error);
        }
    }
}

impl Observer for Tracer<'_> {
    fn start(&mut self, board: &Board) {
        self.trace = Trace::new(self.whole, self.region, board, self.budget).map(Some);
    }

    fn recoded(&mut self, recoding: &Recoding) {
        self.attempt(|trace| trace.nodes.recode(recoding, trace.budget));
    }

    fn narrowed(&mut self, edge: Edge, lost: Colors, cause: Cause) {
        self.attempt(|trace| trace.record(edge, lost, cause));
    }

    fn deleted(&mut self, _: u32) {}

    fn derived(&mut self, _: &mut dyn Iterator<Item = (Edge, Colors)>) {
        self.attempt(|trace| trace.learn());
    }

    fn refuted(&mut self) {
        self.attempt(|trace| {
            trace.is_refuted = true;
            Ok(())
        });
    }
}

struct Trace<'a> {
    budget: &'a Budget<'a>,
    nodes: Nodes<'a>,
    events: ClaimedVec<Event>,
    /// The colours that each event took, in equal numbers of words.
    lost: ClaimedVec<u16>,
    words: usize,
    /// The last event of each edge, from 1, or 0.
    latest: ClaimedVec<u32>,
    first_assumption: Option<u32>,
    clauses: ClaimedVec<Clause>,
    is_refuted: bool,
}

/// The needs that have been found, and those of them that are still to be traced.
struct Needs {
    found: ClaimedMap<Need, ()>,
    open: ClaimedVec<Need>,
}

impl Needs {
    fn new(memory: &Memory) -> Self {
        Self { found: ClaimedMap::new(memory), open: ClaimedVec::new(memory) }
    }

    fn has(&self, need: &Need) -> bool {
        self.found.contains_key(need)
    }

    fn add(&mut self, need: Need) -> Result<(), OutOfMemory> {
        if self.found.insert(need, ())?.is_none() { self.open.push(need) } else { Ok(()) }
    }
}

impl<'a> Trace<'a> {
    fn new(whole: &'a Whole, region: &Region, board: &Board, budget: &'a Budget) -> Result<Self, TooLarge> {
        Ok(Self {
            budget,
            nodes: Nodes::new(whole, region, board, budget)?,
            events: ClaimedVec::new(budget.memory),
            lost: ClaimedVec::new(budget.memory),
            words: 0,
            latest: ClaimedVec::zeroed(2 * board.kinds.len(), budget.memory)?,
            first_assumption: None,
            clauses: ClaimedVec::new(budget.memory),
            is_refuted: false,
        })
    }

    fn record(&mut self, edge: Edge, lost: Colors, cause: Cause) -> Result<(), TooLarge> {
        let number = u32::try_from(self.events.len() + 1).map_err(|_| TooLarge::Count)?;
        if cause == Cause::Assumption {
            self.first_assumption.get_or_insert(number - 1);
        }
        self.words = lost.0.len();
        self.lost.extend_from_slice(lost.0)?;
        let previous = std::mem::replace(&mut self.latest[edge as usize], number);
        Ok(self.events.push(Event { edge, cause, previous })?)
    }

    /// The event that took a colour from an edge. It may be the conflict itself.
    fn loss(&self, edge: Edge, color: Color) -> Option<u32> {
        let last = self.latest[edge as usize].checked_sub(1);
        let mut events =
            std::iter::successors(last, |&event| self.events[event as usize].previous.checked_sub(1));
        events.find(|&event| Colors(&self.lost[event as usize * self.words..][..self.words]).contains(color))
    }

    /// What the last event, which left its edge no colour, rests on directly.
    fn conflict(&self) -> Result<Needs, TooLarge> {
        let mut needs = Needs::new(self.budget.memory);
        let last = self.events.len() as u32 - 1;
        match self.events[last as usize] {
            Event { cause: Cause::Cell(cell), .. } => {
                self.explain_tiles(cell, last, 0..self.nodes.table(cell).tiles.len(), &mut needs)?;
            }
            Event { edge, .. } => {
                for color in (0..self.nodes.colors).map(|color| color as Color) {
                    needs.add(Need::Loss(
                        self.loss(edge, color).expect("the edge has no colour left"),
                        color,
                    ))?;
                }
            }
        }
        Ok(needs)
    }

    fn explain_loss(&self, event: u32, color: Color, needs: &mut Needs) -> Result<(), TooLarge> {
        let Event { edge, cause, .. } = self.events[event as usize];
        match cause {
            Cause::Assumption => unreachable!("an assumption has no reason"),
            Cause::Cell(cell) => {
                let side = Side::ALL.into_iter().find(|&side| self.nodes.window.edge(cell, side) == edge);
                let side = side.expect("a cell narrows only its own edges");
                self.explain_tiles(cell, event, self.nodes.table(cell).showing(side, color), needs)
            }
            Cause::Clause(clause) => {
                let choices = &self.clauses[clause as usize].choices;
                self.budget.pass(50 * choices.len())?;
                needs.add(Need::Clause(clause))?;
                for &(other, color) in choices.iter().filter(|it| it.0 != edge) {
                    needs.add(Need::Loss(
                        self.loss(other, color).expect("the other literals were false"),
                        color,
                    ))?;
                }
                Ok(())
            }
        }
    }

    /// Finds for each of some tiles a reason that the cell could not hold it before an event. It
    /// prefers one that is needed anyway, then the cell's own constraints, then the earliest loss.
    fn explain_tiles(
        &self,
        cell: Cell,
        before: u32,
        meant: impl Iterator<Item = usize>,
        needs: &mut Needs,
    ) -> Result<(), TooLarge> {
        needs.add(Need::Cell(cell))?;
        let (window, table, own) = (self.nodes.window, self.nodes.table(cell), self.nodes.constraints(cell));
        for (index, colors) in meant.map(|index| (index, &table.tiles[index])) {
            self.budget.pass(100)?;
            let forbidding = own.clone().filter(|&constraint| !self.nodes.allows(constraint, index, colors));
            let losses = Side::ALL.into_iter().filter_map(|side| {
                let color = colors[side as usize];
                let event = self.loss(window.edge(cell, side), color).filter(|&event| event < before)?;
                Some((Some(event), Need::Loss(event, color)))
            });
            let reasons = forbidding.map(|constraint| (None, Need::Constraint(constraint))).chain(losses);
            if window.lets_match_itself(colors) {
                let best = reasons.min_by_key(|(event, need)| (!needs.has(need), *event));
                needs.add(best.expect("the tile was ruled out").1)?;
            }
        }
        Ok(())
    }

    /// Traces the conflict back to the assumptions, and takes those back.
    fn learn(&mut self) -> Result<(), TooLarge> {
        let first = self.first_assumption.take().expect("without an assumption there is no conflict");
        let (mut needs, memory) = (self.conflict()?, self.budget.memory);
        let mut clause = Clause { choices: ClaimedVec::new(memory), needs: ClaimedVec::new(memory) };
        while let Some(need) = needs.open.pop() {
            match need {
                Need::Loss(event, color) if event >= first => match self.events[event as usize] {
                    Event { edge, cause: Cause::Assumption, .. } => clause.choices.push((edge, color))?,
                    _ => self.explain_loss(event, color, &mut needs)?,
                },
                _ => clause.needs.push(need)?,
            }
        }
        clause.choices.sort_unstable();
        for event in self.events.drain(first as usize..).rev() {
            self.latest[event.edge as usize] = event.previous;
        }
        self.lost.truncate(self.events.len() * self.words);
        Ok(self.clauses.push(clause)?)
    }

    /// Traces the last conflict back to the problem.
    fn trim(self) -> Result<(Part, Option<ClaimedVec<u8>>), TooLarge> {
        let mut needs = self.conflict()?;
        while let Some(need) = needs.open.pop() {
            match need {
                Need::Loss(event, color) => self.explain_loss(event, color, &mut needs)?,
                Need::Clause(clause) => {
                    let own = &self.clauses[clause as usize].needs;
                    self.budget.pass(20 * own.len())?;
                    own.iter().try_for_each(|&need| needs.add(need))?;
                }
                Need::Cell(_) | Need::Constraint(_) => {}
            }
        }
        let (has_cell, has_constraint) =
            (|cell| needs.has(&Need::Cell(cell)), |index| needs.has(&Need::Constraint(index)));
        let part = self.nodes.part(has_cell, has_constraint, self.budget)?;
        let needed = (0..).zip(&self.clauses).filter(|&(index, _)| needs.has(&Need::Clause(index)));
        Ok((part, Some(self.text_of(needed.map(|(_, clause)| clause))?)))
    }

    /// The proof that has these clauses.
    fn text_of<'c>(&self, clauses: impl Iterator<Item = &'c Clause>) -> Result<ClaimedVec<u8>, TooLarge> {
        let (window, header) = (self.nodes.window, Proof::new().as_bytes().len());
        let mut text = ClaimedVec::copy_of(self.nodes.opening.as_bytes(), self.budget.memory)?;
        for clause in clauses {
            self.budget.pass(50 * clause.choices.len())?;
            // A `Proof` claims no memory, so it holds one step at a time.
            let mut step = Proof::new();
            for choices in clause.choices.chunk_by(|one, other| one.0 == other.0) {
                let mut ends = window.ends(choices[0].0).into_iter();
                let named = ends.find_map(|(cell, side)| Some((window.position(cell)?, side)));
                let ((x, y), side) = named.expect("the proof has named this edge");
                step.one_of(x, y, side, choices.iter().map(|&(_, color)| color));
            }
            step.end_clause();
            text.extend_from_slice(&step.as_bytes()[header..])?;
        }
        text.extend_from_slice(&Proof::new().end().as_bytes()[header..])?;
        Ok(text)
    }
}
