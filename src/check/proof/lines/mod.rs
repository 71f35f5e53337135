//! The rule for lines: visit the cells one by one, keeping every way in which those so far can be
//! tiled, until none is left. A state is the colours of the edges between a visited cell and another.
//!
//! A proof may also ask to drop the states that the next few lines cannot follow, which [`lookahead`] finds.
//!
//! What a line makes of a set of states depends only on that set, on the line and on those near it. So the
//! sweep remembers it, and once a set comes round again within a stretch of equal lines, it skips whole periods.

mod distinct;
mod history;
mod lookahead;

use std::ops::Range;

use super::budget::Budget;
use super::layout::{HOLE, Kind, Layout, Line, Lines, stretches};
use super::reader::Reader;
use super::{Fault, Refusal, TooLarge};
use crate::collections::ClaimedVec;
use crate::wang::{Color, Side, Tile};
use distinct::Distinct;
use history::{History, Surroundings};
use lookahead::{Ends, MOST_AHEAD, UNBEGUN};

/// The step `lines`.
pub struct Heading {
    forward: Side,
    most_states: u64,
    lines_ahead: u32,
}

impl Heading {
    /// Reads the step, and `end`.
    pub fn read(reader: &mut Reader) -> Result<Self, Refusal> {
        let mut step = reader.expect("lines", "`lines`")?;
        let (forward, most_states) = (step.side()?, step.number()?);
        let lines_ahead = if step.is_last_word() { 0 } else { step.number()? };
        if lines_ahead as usize > MOST_AHEAD {
            return Err(step.malformed("at most 8 lines to look ahead"));
        }
        step.finish()?;
        reader.end("`end`").map(|()| Self { forward, most_states, lines_ahead })
    }

    /// The side towards the next place of a line.
    fn onward(&self) -> Side {
        if self.direction() == Lines::Rows { Side::East } else { Side::South }
    }

    /// How the layout must be stored.
    pub fn direction(&self) -> Lines {
        if self.forward.is_horizontal() { Lines::Rows } else { Lines::Columns }
    }

    /// What keeps the sweep from running out of states, if anything.
    pub fn fault(self, layout: &Layout, budget: &Budget) -> Result<Option<Fault>, TooLarge> {
        assert_eq!(layout.direction, self.direction());
        // A line that looks as far as another band, or the end, is not like the others of its own. The ranges
        // may overlap: `stretches` ignores a cut that goes back, and the range before has made it already.
        let (len, ahead) = (layout.lines.len, self.lines_ahead);
        let near = |start: u32| start.saturating_sub(ahead)..=start + ahead;
        let starts = layout.band_starts().chain([len]).flat_map(near);
        let mut in_order = ClaimedVec::collect(stretches(starts, len), budget.memory)?;
        let mut sweep = Sweep::new(self, layout, budget)?;
        if sweep.is_backwards {
            in_order.reverse();
        }
        for lines in in_order.iter().cloned() {
            match sweep.cross(lines) {
                Ok(()) => {}
                Err(End::NoState) => return Ok(None),
                Err(End::TooManyStates) => return Ok(Some(Fault::TooManyStates(sweep.heading.most_states))),
                Err(End::Limit(limit)) => return Err(limit),
            }
        }
        Ok(Some(Fault::StatesRemain))
    }
}

/// Why a sweep ends before its last line.
enum End {
    NoState,
    TooManyStates,
    Limit(TooLarge),
}

impl<Limit: Into<TooLarge>> From<Limit> for End {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit.into())
    }
}

/// Where a state holds the colour of one edge: in some bits of one of its words.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Slot {
    word: usize,
    shift: u32,
}

/// What a visit does with one side of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// No other cell has the edge.
    Ignores,
    /// The cell across it comes later.
    Opens(Slot),
    /// The cell across it came earlier.
    Closes(Slot),
}

/// What one tile does to a state.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Move {
    /// The colours that it needs in the slots that close, 16 bits for each side.
    needs: u64,
    /// The colours that it leaves in the slots that open, and otherwise 0.
    leaves: Tile,
}

struct Sweep<'a> {
    heading: Heading,
    layout: &'a Layout,
    budget: &'a Budget<'a>,
    is_backwards: bool,
    lines_done: u32,
    /// The bits of a slot, and the words of a state. Its slots are one within the line, one on its seam, one for
    /// each of its cells, and then one for each on the seam between the last line and the first. A slot that is
    /// not in use holds 0. If lines are looked ahead, a last word holds the [`Ends`], which follow from the slots.
    bits: u32,
    words: usize,
    history: History,
    /// The number of the set of states after the last whole line.
    current: u32,
    /// States, end to end.
    states: ClaimedVec<u64>,
    next: ClaimedVec<u64>,
    /// A hash table with open addressing, of the states in `next` by their numbers from 1.
    seen: ClaimedVec<u32>,
    moves: ClaimedVec<Move>,
    /// For each colour, a bit for each side on which the neighbour can show it.
    shown: ClaimedVec<u8>,
}

impl<'a> Sweep<'a> {
    fn new(heading: Heading, layout: &'a Layout, budget: &'a Budget) -> Result<Self, TooLarge> {
        let memory = budget.memory;
        let slots = 2 + layout.places.len as usize * if layout.lines.wraps { 2 } else { 1 };
        let bits = (layout.colors - 1).max(1).ilog2() + 1;
        let words = slots.div_ceil((u64::BITS / bits) as usize) + usize::from(heading.lines_ahead > 0);
        let (mut history, states) = (History::new(&heading, memory)?, ClaimedVec::zeroed(words, memory)?);
        Ok(Self {
            is_backwards: matches!(heading.forward, Side::North | Side::West),
            heading,
            layout,
            budget,
            lines_done: 0,
            bits,
            words,
            current: history.sets.intern(&states)?,
            history,
            states,
            next: ClaimedVec::new(memory),
            seen: ClaimedVec::new(memory),
            moves: ClaimedVec::new(memory),
            shown: ClaimedVec::zeroed(layout.colors, memory)?,
        })
    }

    /// Visits a stretch of lines that have the same surroundings.
    fn cross(&mut self, lines: Range<u32>) -> Result<(), End> {
        let (span, line) = (self.layout.lines, lines.start);
        let mut around = [span.before(line), Some(line), span.after(line)].map(|line| self.layout.line(line));
        if self.is_backwards {
            around.reverse();
        }
        let (start, end) = (self.lines_done, self.lines_done + lines.len() as u32);
        let ahead = std::array::from_fn(|index| self.line_ahead(line, index as u32 + 1));
        let surroundings =
            &Surroundings { lines: around, ahead, is_first: start == 0, is_last: end == span.len };
        let (mut number, is_inner) = (self.history.number_of(surroundings)?, start > 0 && end < span.len);
        while self.lines_done < end {
            self.budget.pass(50)?;
            let key = (number, self.current);
            let known = self.history.successors.get(&key).copied().filter(|_| is_inner);
            if let Some((_, last_time)) = known.filter(|&(_, last_time)| last_time >= start) {
                // The lines since then have led back to this set, and so will as many more, again and again.
                let period = self.lines_done - last_time;
                self.lines_done += (end - 1 - self.lines_done) / period * period;
            }
            self.current = match known {
                Some((successor, _)) => successor,
                None => self.visit_line(surroundings)?,
            };
            if is_inner {
                self.history.successors.insert(key, (self.current, self.lines_done))?;
            }
            self.lines_done += 1;
            if known.is_none() && self.history.is_full(self.budget.memory) {
                self.history = History::new(&self.heading, self.budget.memory)?;
                number = self.history.number_of(surroundings)?;
                self.current = self.history.sets.intern(&self.states)?;
            }
        }
        Ok(())
    }

    /// The line that comes so many after `line`, or one of holes if that is not looked at. No seam is crossed.
    fn line_ahead(&self, line: u32, distance: u32) -> Line<'a> {
        let ahead = if self.is_backwards { line.checked_sub(distance) } else { Some(line + distance) };
        self.layout
            .line(ahead.filter(|&line| distance <= self.heading.lines_ahead && line < self.layout.lines.len))
    }

    /// The number of the set that a line makes of the current one. It leaves that set in `states`.
    fn visit_line(&mut self, surroundings: &Surroundings) -> Result<u32, End> {
        self.states.clear();
        self.states.extend_from_slice(self.history.sets.get(self.current))?;
        let looks_ahead = self.heading.lines_ahead > 0;
        let runs = surroundings.lines[1].runs_meeting(0..self.layout.places.len);
        for (places, kind) in runs.filter(|&(_, kind)| kind != HOLE || looks_ahead) {
            for place in places {
                if kind != HOLE {
                    self.visit(surroundings, place, kind)?;
                }
                if looks_ahead {
                    self.look_ahead(surroundings, place, kind)?;
                }
            }
        }
        // In a fixed order, equal sets get the same number.
        let state = |number: u32| &self.states[number as usize * self.words..][..self.words];
        let count = self.states.len() / self.words;
        let mut order = ClaimedVec::collect(
            (0..count as u32).map(|number| (state(number)[0], number)),
            self.budget.memory,
        )?;
        self.budget.pass(50 * count + self.states.len())?;
        order.sort_unstable_by(|one, other| {
            one.0.cmp(&other.0).then_with(|| state(one.1).cmp(state(other.1)))
        });
        self.next.clear();
        order.iter().try_for_each(|&(_, number)| self.next.extend_from_slice(state(number)))?;
        std::mem::swap(&mut self.states, &mut self.next);
        Ok(self.history.sets.intern(&self.states)?)
    }

    /// The role of each side of a cell, and the kind of the position across it.
    fn sides(&self, surroundings: &Surroundings, place: u32) -> [(Role, Kind); 4] {
        let &Surroundings { lines: [before, own, after], is_first, is_last, .. } = surroundings;
        let (places, per_word) = (self.layout.places, (u64::BITS / self.bits) as usize);
        let slot =
            |index: usize| Slot { word: index / per_word, shift: (index % per_word) as u32 * self.bits };
        let along = [own.kind(places.before(place)), own.kind(places.after(place))];
        let across = [before.kind(Some(place)), after.kind(Some(place))];
        let own_slot = 2 + place as usize;
        let axes = [
            (self.heading.onward(), [place == 0, place == places.len - 1], along, [0, 1].map(slot)),
            (
                self.heading.forward,
                [is_first, is_last],
                across,
                [own_slot, own_slot + places.len as usize].map(slot),
            ),
        ];
        let mut sides = [(Role::Ignores, HOLE); 4];
        // On an axis of length 1 the layout allows only tiles that match themselves.
        for (ahead, [is_first, is_last], kinds, [slot, seam]) in
            axes.into_iter().filter(|axis| axis.1 != [true; 2])
        {
            sides[ahead.opposite() as usize] =
                (if is_first { Role::Opens(seam) } else { Role::Closes(slot) }, kinds[0]);
            sides[ahead as usize] = (if is_last { Role::Closes(seam) } else { Role::Opens(slot) }, kinds[1]);
        }
        sides.map(|(role, kind)| (if kind == HOLE { Role::Ignores } else { role }, kind))
    }

    /// Lists the sorted moves of a cell, without those that open a colour which the neighbour cannot show.
    fn list_moves(&mut self, kind: Kind, sides: [(Role, Kind); 4]) -> Result<(), TooLarge> {
        let tables = &self.layout.tables;
        let opens = |side: &usize| matches!(sides[*side].0, Role::Opens(_));
        self.shown.fill(0);
        for side in (0..4).filter(opens) {
            let facing = tables.get(sides[side].1);
            self.budget.spend(facing.len() + tables.get(kind).len())?;
            facing.iter().for_each(|tile| self.shown[usize::from(tile[side ^ 2])] |= 1 << side);
        }
        let is_shown = |tile: &&Tile| {
            (0..4).filter(opens).all(|side| self.shown[usize::from(tile[side])] >> side & 1 == 1)
        };
        let closes = |side: usize| matches!(sides[side].0, Role::Closes(_));
        let move_of = |tile: &Tile| Move {
            needs: joined(std::array::from_fn(|side| if closes(side) { tile[side] } else { 0 })),
            leaves: std::array::from_fn(|side| if opens(&side) { tile[side] } else { 0 }),
        };
        self.budget.pass(100 + self.shown.len() / 16 + 20 * tables.get(kind).len())?;
        self.moves.clear();
        self.moves.extend(tables.get(kind).iter().filter(is_shown).map(move_of))?;
        self.moves.sort_unstable();
        self.moves.dedup();
        Ok(())
    }

    /// Replaces the states by those after one more cell.
    fn visit(&mut self, surroundings: &Surroundings, place: u32, kind: Kind) -> Result<(), End> {
        let sides = self.sides(surroundings, place);
        self.list_moves(kind, sides)?;
        let Self { states, next, seen, moves, .. } = self;
        let (roles, words, mask) = (sides.map(|(role, _)| role), self.words, (1 << self.bits) - 1);
        let mut new = Distinct::new(next, seen, words, states.len() / words, self.budget)?;
        for state in states.chunks_exact_mut(words) {
            // The slots that close are emptied first, since one that opens may be the same.
            let closing = joined(roles.map(|role| {
                let Role::Closes(Slot { word, shift }) = role else { return 0 };
                let color = state[word] >> shift & mask;
                state[word] ^= color << shift;
                color as Color
            }));
            let fitting = &moves[moves.partition_point(|it| it.needs < closing)..];
            let count = fitting.iter().take_while(|it| it.needs == closing).count();
            self.budget.spend((4 + words / 2) * count.max(1))?;
            for Move { leaves, .. } in &fitting[..count] {
                new.add(state, |state| {
                    for (role, &color) in roles.iter().zip(leaves) {
                        if let &Role::Opens(Slot { word, shift }) = role {
                            state[word] |= u64::from(color) << shift;
                        }
                    }
                })?;
            }
            if new.len as u64 > self.heading.most_states {
                return Err(End::TooManyStates);
            }
        }
        std::mem::swap(states, next);
        if states.is_empty() { Err(End::NoState) } else { Ok(()) }
    }

    /// Drops the states that the lines ahead cannot follow up to this place, where the own line has this kind.
    fn look_ahead(&mut self, surroundings: &Surroundings, place: u32, kind: Kind) -> Result<(), End> {
        let (forward, _) = self.sides(surroundings, place)[self.heading.forward as usize];
        let Self { states, next, history: History { lookahead, .. }, layout, budget, .. } = self;
        let column = surroundings.ahead.map(|line| line.kind(Some(place)));
        let column = lookahead.number_of(column, &layout.tables, budget)?;
        let (last_word, mask) = (self.words - 1, (1 << self.bits) - 1);
        next.clear();
        for state in states.chunks_exact_mut(self.words) {
            budget.spend(4 + self.words / 2)?;
            let offered = match forward {
                Role::Opens(Slot { word, shift }) if kind != HOLE => {
                    Some((state[word] >> shift & mask) as Color)
                }
                _ => None,
            };
            if let Some(ends) = lookahead.extend(state[last_word] as Ends, column, offered, budget)? {
                // The next line begins its own columns.
                state[last_word] = u64::from(if place + 1 == layout.places.len { UNBEGUN } else { ends });
                next.extend_from_slice(state)?;
            }
        }
        std::mem::swap(states, next);
        if states.is_empty() { Err(End::NoState) } else { Ok(()) }
    }
}

fn joined(colors: [Color; 4]) -> u64 {
    colors.into_iter().fold(0, |bits, color| bits << Color::BITS | u64::from(color))
}
