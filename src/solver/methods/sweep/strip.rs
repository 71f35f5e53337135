//! The sweep over a run of lines: it takes a [`Line`] through them, and gives the cells that are no
//! plain wires their variables.

use std::sync::Arc;

use super::beams::Beams;
use super::gliders::Gliders;
use super::kinds::{Colors, ENTRY, EXIT, KindId, Kinds, LOWER};
use super::line::{CONSTANT, Line, Slot};
use super::log::{Log, Step};
use super::rules::Rules;
use super::window::Motion;
use super::wires::{NO_WIRING, WiringId};
use super::{POSITIONS_PER_ROUND, Stop};
use crate::limits::Ticks;
use crate::solver::cdcl::{Quad, Var};
use crate::solver::grid::Edge;
use crate::solver::model::TileIndex;
use crate::solver::{Claim, OutOfMemory};

/// Beams and gliders take longer to learn than they save in a region of fewer lines than this.
pub const LEAST_LINES_FOR_SHORTCUTS: u32 = 4096;
/// A sweep from the wrong end has mostly been given up after so many lines.
const LINES_BEFORE_SHORTCUTS: u32 = 64;

/// One side of the cell at a position of a line, with its colours.
#[derive(Clone, Copy, Debug)]
struct Place {
    line: u32,
    position: u16,
    side: u8,
    colors: Colors,
}

#[derive(Debug)]
pub struct Strip<'a> {
    pub rules: Arc<Rules>,
    pub kinds: Kinds<'a>,
    pub backward: bool,
    /// The first line of the log, and the next line to sweep, in the sweep's direction.
    pub first_line: u32,
    pub line: u32,
    changes_passed: usize,
    pub front: Line,
    /// The slots as the first line found them, if lines come before it.
    pub entries: Vec<Slot>,
    chain: Vec<KindId>,
    gliders: Option<Box<Gliders>>,
    /// How many more lines are swept one by one, and cell by cell.
    pub lines_before_shortcuts: u32,
    pub log: Log,
    /// The cells that are left for the search, and the number of values of each variable.
    pub nodes: Vec<(KindId, Quad<Var>)>,
    pub sizes: Vec<u8>,
    /// For each variable but the constant, the first of its edges.
    places: Vec<Place>,
}

impl<'a> Strip<'a> {
    /// A sweep from one end of the region.
    pub fn new(index: &'a TileIndex, rules: Arc<Rules>, backward: bool) -> Self {
        let mut front = Line::new(vec![Slot::UNKNOWN; rules.line_len]);
        (0..rules.line_len).for_each(|position| front.stale.insert(position));
        // Growing a vector touches fresh pages, which is much of the time on a small region.
        let expected_nodes = 3 * rules.line_len;
        let mut sizes = Vec::with_capacity(expected_nodes);
        sizes.push(1);
        Self {
            kinds: Kinds::new(index, Arc::clone(&rules), backward),
            backward,
            first_line: 0,
            line: 0,
            changes_passed: 0,
            front,
            entries: Vec::new(),
            chain: Vec::new(),
            gliders: None,
            lines_before_shortcuts: if rules.lines < LEAST_LINES_FOR_SHORTCUTS {
                u32::MAX
            } else {
                LINES_BEFORE_SHORTCUTS
            },
            log: Log::with_capacity((6 * rules.lines as usize).min(4096)),
            nodes: Vec::with_capacity(expected_nodes),
            sizes,
            places: Vec::with_capacity(expected_nodes),
            rules,
        }
    }

    /// Jumps to `line`, assuming nothing about the lines before it.
    pub fn skip_to(&mut self, line: u32) -> Result<(), Stop> {
        if let Some(previous) = line.checked_sub(1) {
            self.apply_changes(previous);
            for slot in &mut self.front.slots {
                slot.situation.update(ENTRY, self.kinds.any_entry(slot.situation)?);
            }
            self.line = line;
        }
        Ok(())
    }

    /// Forgets all lines so far but for the colours that they leave, which get new variables.
    pub fn start_afresh(&mut self) {
        self.first_line = self.line;
        self.log = Log::with_capacity(0);
        self.nodes.clear();
        self.sizes.truncate(1);
        self.places.clear();
        for position in 0..self.front.slots.len() {
            let var = self.add_variable(position, ENTRY, self.front.slots[position].entry());
            self.front.slots[position] = Slot { var, wire: NO_WIRING, ..self.front.slots[position] };
            self.front.stale.insert(position);
        }
        self.entries = self.front.slots.clone();
    }

    /// The positions of the lines in the log.
    pub fn positions_logged(&self) -> usize {
        (self.line - self.first_line) as usize * self.rules.line_len
    }

    /// How much the sweep has left for the search.
    pub fn remainder(&self) -> usize {
        self.nodes.len() + self.kinds.total_tiles
    }

    /// The work so far.
    pub fn ticks(&self) -> Ticks {
        const TICKS_PER_VISIT: usize = 4;
        const TICKS_PER_STEP: usize = 4;
        const TICKS_PER_NODE: usize = 20;
        const TICKS_PER_KIND_OR_PHASE: usize = 400;
        let ticks = TICKS_PER_VISIT * self.front.visits
            + TICKS_PER_STEP * self.log.len()
            + TICKS_PER_NODE * self.remainder()
            + TICKS_PER_KIND_OR_PHASE * (self.kinds.all().len() + self.motions().len());
        ticks as Ticks
    }

    /// The motion of each phase that the log may name.
    pub fn motions(&self) -> &[Motion] {
        self.gliders.as_ref().map_or(&[], |gliders| gliders.motions())
    }

    /// The edge that one of its variables stands for.
    pub fn edge(&self, var: Var) -> Edge<'_> {
        let Place { line, position, side, colors } = self.places[var as usize - 1];
        let (x, y) =
            self.rules.cell(if self.backward { self.rules.lines - 1 - line } else { line }, position.into());
        Edge { x, y, side: self.kinds.sides[usize::from(side)], colors: self.kinds.colors.get(colors) }
    }

    /// Makes room for the log up to line `end`, if it goes on as it has begun, and claims that and what
    /// the search will need, with as much again for the next round.
    pub fn make_room(&mut self, end: u32, claim: &mut Claim) -> Result<(), OutOfMemory> {
        const BYTES_PER_NODE: usize = 600;
        let expected =
            self.log.len() * (end - self.line) as usize / (self.line - self.first_line).max(1) as usize;
        // The first lines say little about the rest, and room that stays untouched costs no time.
        let generous = 2 * expected + (2 * expected).min(2 * POSITIONS_PER_ROUND);
        let more = if self.log.capacity() - self.log.len() < expected / 8 { generous } else { 0 };
        let steps = self.log.capacity().max(self.log.len() + more) + POSITIONS_PER_ROUND;
        let learned = BYTES_PER_NODE * self.remainder() + Gliders::BYTES_PER_PHASE * self.motions().len();
        claim.resize((steps * Log::BYTES_PER_STEP + learned) as u64)?;
        self.log.reserve(more);
        Ok(())
    }

    /// Sweeps the next line, and those before `end` that repeat it or that a glider crosses.
    #[inline]
    pub fn advance(&mut self, end: u32) -> Result<(), Stop> {
        let end = end.min(self.apply_changes(self.line));
        if !self.front.offer_upward(&mut self.kinds)? {
            let lines = u16::try_from(end - self.line).unwrap_or(u16::MAX);
            self.log.push(Step::Lines(lines));
            self.line += u32::from(lines);
            return Ok(());
        }
        self.front.settle_downward(&mut self.kinds, &mut self.log)?;
        let is_all_wires = self.front.unwired.is_empty();
        if !is_all_wires {
            self.contract_chains()?;
        }
        self.log.push(Step::Lines(1));
        self.line += 1;
        match &mut self.gliders {
            Some(gliders) if is_all_wires && self.line < end => {
                self.line +=
                    gliders.glide(&mut self.front, &mut self.kinds, &mut self.log, self.line..end)?;
            }
            Some(_) => {}
            None if self.lines_before_shortcuts > 0 => self.lines_before_shortcuts -= 1,
            None => self.take_shortcuts(),
        }
        Ok(())
    }

    #[cold]
    fn take_shortcuts(&mut self) {
        self.kinds.make_sparse();
        self.front.beams = Some(Box::new(Beams::new()));
        self.gliders = Some(Box::new(Gliders::new()));
    }

    /// Brings the rules up to `line`. Returns the next line in which one changes.
    #[inline(always)]
    fn apply_changes(&mut self, line: u32) -> u32 {
        while let Some(change) = self.rules.change(self.changes_passed, self.backward) {
            if change.border > line {
                return change.border;
            }
            self.front.slots[usize::from(change.position)].situation.change_rule(change.difference);
            self.front.stale.insert(change.position.into());
            self.changes_passed += 1;
        }
        u32::MAX
    }

    /// Splits the cells that are no plain wires where an edge between them has one colour. Each
    /// chain becomes a wiring, or else nodes.
    #[inline(never)]
    fn contract_chains(&mut self) -> Result<(), Stop> {
        let mut chain = std::mem::take(&mut self.chain);
        for index in 0..self.front.unwired.len() {
            let (position, kind) = self.front.unwired[index];
            self.front.stale.insert(position);
            chain.push(kind);
            if self.kinds.get(kind).sizes[LOWER] == 1 {
                let highest = position + chain.len() - 1;
                match self.kinds.wiring(&chain)? {
                    NO_WIRING => self.add_nodes(&chain, highest),
                    wiring => self.add_wiring(wiring, highest),
                }
                chain.clear();
            }
        }
        assert!(chain.is_empty(), "a chain ends at a wire, or with the line");
        self.chain = chain;
        self.front.unwired.clear();
        Ok(())
    }

    fn add_wiring(&mut self, id: WiringId, highest: usize) {
        let wiring = self.kinds.wirings.get(id);
        let var_at = |cell: u8| self.front.slots[highest - usize::from(cell)].var;
        let vars = wiring.sources.map(|source| source.map_or(CONSTANT, var_at));
        for (cell, slot) in
            self.front.slots[..=highest].iter_mut().rev().take(wiring.cells.into()).enumerate()
        {
            (slot.situation, slot.var) = (slot.situation.with(ENTRY, wiring.exits[cell]), vars[cell]);
        }
        self.log.push(Step::Wiring { wiring: id, highest });
    }

    fn add_nodes(&mut self, chain: &[KindId], highest: usize) {
        let mut higher = CONSTANT;
        for (position, &kind) in (0..=highest).rev().zip(chain) {
            let colors = self.kinds.get(kind).colors;
            let [lower, exit] = [LOWER, EXIT].map(|side| self.add_variable(position, side, colors[side]));
            let slot = &mut self.front.slots[position];
            self.nodes.push((kind, [lower, higher, slot.var, exit]));
            self.log.push(Step::Node(position));
            (slot.situation, slot.var) = (slot.situation.with(ENTRY, colors[EXIT]), exit);
            higher = lower;
        }
    }

    fn add_variable(&mut self, position: usize, side: usize, colors: Colors) -> Var {
        let size = self.kinds.colors.get(colors).len();
        if size <= 1 {
            return CONSTANT;
        }
        self.places.push(Place { line: self.line, position: position as u16, side: side as u8, colors });
        self.sizes.push(size as u8);
        self.sizes.len() as Var - 1
    }
}
