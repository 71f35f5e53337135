//! The rule for clauses: one follows if its negation leads to a conflict, by arc consistency on the
//! cells and unit propagation on the clauses before it.

use super::board::Board;
use super::budget::Budget;
use super::network::{Network, Stop};
use super::observer::{Cause, Colors, Observer};
use super::reader::{Reader, Step};
use super::set::{Set, WORD_BITS};
use super::window::Edge;
use super::{Fault, Refusal, TooLarge};
use crate::collections::ClaimedVec;
use crate::wang::{Color, MAX_COLORS};

/// Checks the steps up to `end`, with sets that are just large enough.
pub fn check(
    board: &Board,
    reader: &mut Reader,
    budget: &Budget,
    observer: Option<&mut (dyn Observer + '_)>,
) -> Result<(), Refusal> {
    let check = match board.colors.div_ceil(WORD_BITS) {
        ..=1 => check_with::<1>,
        2 => check_with::<2>,
        3..=8 => check_with::<8>,
        9..=16 => check_with::<16>,
        17..=32 => check_with::<32>,
        33..=64 => check_with::<64>,
        65..=256 => check_with::<256>,
        _ => check_with::<{ MAX_COLORS.div_ceil(WORD_BITS) }>,
    };
    check(board, reader, budget, observer)
}

fn check_with<const W: usize>(
    board: &Board,
    reader: &mut Reader,
    budget: &Budget,
    observer: Option<&mut (dyn Observer + '_)>,
) -> Result<(), Refusal> {
    let mut checker = Checker::<W> {
        budget,
        network: Network::new(board, budget, observer.map(|observer| observer as _))?,
        clauses: ClaimedVec::new(budget.memory),
        watchers: ClaimedVec::new(budget.memory),
        watched: ClaimedVec::zeroed(board.kinds.len(), budget.memory)?,
        visited: ClaimedVec::new(budget.memory),
    };
    let all = Set::below(board.colors);
    let mut is_refuted = is_conflict(checker.network.start())?;
    let (mut literals, mut stated) = (ClaimedVec::new(budget.memory), 0_u32);
    loop {
        if let Some(mut step) = reader.step("clause")? {
            read_clause(&mut step, board, &all, &mut literals)?;
            stated = stated.checked_add(1).ok_or(TooLarge::Count)?;
            // After the contradiction every clause follows.
            if !is_refuted {
                if !checker.follows(&literals, &all)? {
                    return Err(step.invalid(Fault::ClauseDoesNotFollow(stated.into())));
                }
                if let Some(observer) = &mut checker.network.observer {
                    observer.derived(&mut literals.iter().map(|it| (it.edge, Colors(&it.colors.0))));
                }
                is_refuted = is_conflict(checker.add(&mut literals))?;
            }
        } else if let Some(mut step) = reader.step("delete")? {
            let number: u64 = step.number()?;
            step.finish()?;
            if !(1..=stated.into()).contains(&number) {
                return Err(step.invalid(Fault::NoSuchClause(number)));
            } else if !is_refuted {
                checker.delete(number as u32 - 1);
            }
        } else {
            reader.end("`clause`, `delete` or `end`")?;
            if !is_refuted {
                return Err(reader.invalid(Fault::NoContradiction));
            }
            if let Some(observer) = checker.network.observer {
                observer.refuted();
            }
            return Ok(());
        }
    }
}

fn is_conflict(propagation: Result<(), Stop>) -> Result<bool, TooLarge> {
    match propagation {
        Ok(()) => Ok(false),
        Err(Stop::Conflict) => Ok(true),
        Err(Stop::Limit(limit)) => Err(*limit),
    }
}

/// The edge has one of the colours.
#[derive(Clone, Copy)]
struct Literal<const W: usize> {
    edge: Edge,
    colors: Set<W>,
}

/// Reads literals such as `3,4,e=0,2` and `3,4,e!=1`, and joins those of one edge.
fn read_clause<const W: usize>(
    step: &mut Step,
    board: &Board,
    all: &Set<W>,
    literals: &mut ClaimedVec<Literal<W>>,
) -> Result<(), Refusal> {
    literals.clear();
    while !step.is_done() {
        let x = step.digits()?;
        step.require(b',', "a comma")?;
        let y = step.digits()?;
        step.require(b',', "a comma")?;
        let side = step.side()?;
        let is_negated = step.skip(b'!');
        step.require(b'=', "`=` or `!=`")?;
        let mut listed = Set::EMPTY;
        let mut has_more = !step.at_space();
        while has_more {
            let color: Color = step.digits()?;
            if usize::from(color) < board.colors {
                listed.insert(color);
            }
            has_more = step.skip(b',');
        }
        let cell = board.window.find(x, y).ok_or_else(|| step.invalid(Fault::PositionOutside(x, y)))?;
        let colors = if is_negated { all.without(&listed) } else { listed };
        literals.push(Literal { edge: board.window.edge(cell, side), colors })?;
    }
    literals.sort_unstable_by_key(|literal| literal.edge);
    literals.dedup_by(|next, kept| {
        if next.edge == kept.edge {
            kept.colors = kept.colors.or(&next.colors);
        }
        next.edge == kept.edge
    });
    Ok(())
}

/// A clause waits for one of its first two literals to become false. Watches only save time: a
/// clause narrows an edge only when all its other literals have just been seen to be false.
#[derive(Clone, Copy)]
struct Watch<const W: usize> {
    clause: u32,
    colors: Set<W>,
    /// While this other literal of the clause is true, the clause need not be read.
    blocker: Literal<W>,
}

struct Checker<'a, const W: usize> {
    budget: &'a Budget<'a>,
    network: Network<'a, W>,
    /// A clause that is deleted, or has nothing more to say, is empty.
    clauses: ClaimedVec<ClaimedVec<Literal<W>>>,
    /// The watches on the north and west edges of a position.
    watchers: ClaimedVec<[ClaimedVec<Watch<W>>; 2]>,
    /// For each position, 0 or its place in `watchers` from 1.
    watched: ClaimedVec<u32>,
    /// The list of `watchers` that is being visited, and otherwise an empty one.
    visited: ClaimedVec<Watch<W>>,
}

impl<const W: usize> Checker<'_, W> {
    fn is_true(&self, literal: &Literal<W>) -> bool {
        self.network.domains[literal.edge as usize].is_within(&literal.colors)
    }

    fn is_false(&self, literal: &Literal<W>) -> bool {
        !self.network.domains[literal.edge as usize].meets(&literal.colors)
    }

    fn follows(&mut self, literals: &[Literal<W>], all: &Set<W>) -> Result<bool, TooLarge> {
        self.network.is_recording = true;
        let mut negations = literals.iter().map(|literal| (literal.edge, all.without(&literal.colors)));
        let assumed =
            negations.try_for_each(|(edge, rest)| self.network.narrow(edge, &rest, Cause::Assumption));
        let propagation = assumed.and_then(|()| self.propagate());
        self.network.undo();
        is_conflict(propagation)
    }

    /// Takes a clause as true for good.
    fn add(&mut self, literals: &mut ClaimedVec<Literal<W>>) -> Result<(), Stop> {
        let clause = self.clauses.len() as u32;
        self.clauses.push(ClaimedVec::new(self.budget.memory))?;
        if literals.iter().any(|literal| self.is_true(literal)) {
            return Ok(());
        }
        literals.retain(|literal| !self.is_false(literal));
        match literals[..] {
            [] => unreachable!("a false clause assumes nothing, so it does not follow"),
            [only] => {
                self.network.narrow(only.edge, &only.colors, Cause::Clause(clause))?;
                self.propagate()?;
                self.network.trail.clear();
            }
            [first, second, ..] => {
                self.clauses[clause as usize] = literals.try_clone()?;
                self.watch(clause, &first, second)?;
                self.watch(clause, &second, first)?;
            }
        }
        Ok(())
    }

    fn delete(&mut self, clause: u32) {
        drop(self.clauses[clause as usize].take());
        if let Some(observer) = &mut self.network.observer {
            observer.deleted(clause);
        }
    }

    fn watch(&mut self, clause: u32, literal: &Literal<W>, blocker: Literal<W>) -> Result<(), TooLarge> {
        let place = &mut self.watched[literal.edge as usize / 2];
        if *place == 0 {
            self.watchers.push([(); 2].map(|()| ClaimedVec::new(self.budget.memory)))?;
            *place = self.watchers.len() as u32;
        }
        let watches = &mut self.watchers[*place as usize - 1][literal.edge as usize % 2];
        Ok(watches.push(Watch { clause, colors: literal.colors, blocker })?)
    }

    /// Follows up all that the trail holds, by turns through the cells and the clauses.
    fn propagate(&mut self) -> Result<(), Stop> {
        let mut seen = 0;
        while !self.network.is_asleep() || seen < self.network.trail.len() {
            self.network.revise_woken()?;
            while let Some(&(edge, _)) = self.network.trail.get(seen) {
                seen += 1;
                let Some(place) = (self.watched[edge as usize / 2] as usize).checked_sub(1) else { continue };
                // No watch moves to this edge meanwhile, since a clause has one literal for it.
                std::mem::swap(&mut self.visited, &mut self.watchers[place][edge as usize % 2]);
                let visit = self.visit(edge);
                std::mem::swap(&mut self.visited, &mut self.watchers[place][edge as usize % 2]);
                visit?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, edge: Edge) -> Result<(), Stop> {
        self.budget.pass(8 * W * self.visited.len())?;
        let domain = self.network.domains[edge as usize];
        let mut index = 0;
        while let Some(watch) = self.visited.get(index) {
            if domain.meets(&watch.colors) | self.is_true(&watch.blocker) || self.stays(edge, index)? {
                index += 1;
            } else {
                self.visited.swap_remove(index);
            }
        }
        Ok(())
    }

    /// The watched literal is false. Watches another, or else makes the last one true.
    fn stays(&mut self, edge: Edge, index: usize) -> Result<bool, Stop> {
        let clause = self.visited[index].clause;
        let (literals, domains) = (&mut self.clauses[clause as usize], &self.network.domains);
        let Some(first) = literals.first() else { return Ok(false) };
        if first.edge != edge {
            literals.swap(0, 1);
        }
        let other = literals[1];
        self.visited[index].blocker = other;
        if domains[other.edge as usize].is_within(&other.colors) {
            return Ok(true);
        }
        let is_open = |literal: &Literal<W>| domains[literal.edge as usize].meets(&literal.colors);
        match literals[2..].iter().position(is_open) {
            Some(open) => {
                literals.swap(0, open + 2);
                let open = literals[0];
                self.watch(clause, &open, other)?;
                Ok(false)
            }
            None => {
                debug_assert!(!is_open(&literals[0]));
                self.network.narrow(other.edge, &other.colors, Cause::Clause(clause))?;
                Ok(true)
            }
        }
    }
}
