//! The sweep over a run of lines.
//!
//! A line is a chain, so one pass up its positions and one pass down make it consistent with the
//! colours that enter it. Both passes start only where an input differs from the line before, and
//! stop where their result no longer does. Wires cost nothing until something about them changes.

use super::Stop;
use super::kinds::{Colors, EXIT, FREE, KindId, Kinds, LOWER};
use super::rules::{Rule, Rules};
use super::wires::{MAX_CELLS, NO_WIRING, WiringId};
use crate::solver::optimized::search::{Quad, Var, bits};
use crate::solver::optimized::tile_index::TileIndex;

/// The variable of every edge that has one value.
pub const CONSTANT: Var = 0;

/// What is known at one position of the current line.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    rule: Rule,
    pub entry: Colors,
    /// What the lower neighbour offers, and what the higher one accepts.
    lower: Colors,
    higher: Colors,
    /// The wire that stands here, unless the cell is more than that.
    wire: WiringId,
    /// The variable of the entry edge.
    pub var: Var,
}

/// An entry of the log from which the tiling is written: what differs from the line before.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// A wiring whose highest cell is at `argument`, or one of the constants below.
    pub action: WiringId,
    pub argument: u16,
}

impl Step {
    /// The next node stands at `argument`.
    pub const NODE: WiringId = WiringId::MAX - 1;
    /// The line is complete, and stands `argument` times.
    pub const LINES: WiringId = WiringId::MAX;
}

#[derive(Debug)]
pub struct Strip<'a> {
    pub rules: &'a Rules,
    pub kinds: Kinds<'a>,
    pub backward: bool,
    /// The first line of the log, and the next line to sweep, in the sweep's direction.
    pub first_line: u32,
    pub line: u32,
    changes_passed: usize,
    pub slots: Vec<Slot>,
    /// The slots as the first line found them, if lines come before it.
    pub entries: Vec<Slot>,
    /// One bit for each position whose rule or entry has changed, or that is no wire.
    stale: Vec<u64>,
    spans: Vec<(usize, usize)>,
    /// Linked cells, from the highest down, whose lower end is not reached yet.
    chain: Vec<KindId>,
    pub log: Vec<Step>,
    /// The cells that are left for the search, and the number of values of each variable.
    pub nodes: Vec<(KindId, Quad<Var>)>,
    pub sizes: Vec<u8>,
}

impl<'a> Strip<'a> {
    /// A sweep from one end of the region.
    pub fn new(index: &'a TileIndex<'a>, rules: &'a Rules, backward: bool) -> Self {
        let slot = Slot { rule: 0, entry: FREE, lower: FREE, higher: FREE, wire: NO_WIRING, var: CONSTANT };
        let mut strip = Self {
            rules,
            kinds: Kinds::new(index, rules, backward),
            backward,
            first_line: 0,
            line: 0,
            changes_passed: 0,
            slots: vec![slot; rules.line_len],
            entries: Vec::new(),
            stale: vec![0; rules.line_len.div_ceil(64)],
            spans: Vec::new(),
            chain: Vec::new(),
            log: Vec::new(),
            nodes: Vec::new(),
            sizes: vec![1],
        };
        (0..rules.line_len).for_each(|position| strip.mark_stale(position));
        strip
    }

    /// Jumps to `line`, assuming nothing about the lines before it.
    pub fn skip_to(&mut self, line: u32) -> Result<(), Stop> {
        if let Some(previous) = line.checked_sub(1) {
            self.apply_changes(previous);
            for slot in &mut self.slots {
                slot.entry = self.kinds.any_entry(slot.rule)?;
            }
            self.line = line;
        }
        Ok(())
    }

    /// Forgets all lines so far but for the colours that they leave, which get new variables.
    pub fn start_afresh(&mut self) {
        (self.first_line, self.log, self.nodes, self.sizes) = (self.line, Vec::new(), Vec::new(), vec![1]);
        for position in 0..self.slots.len() {
            let var = self.add_variable(self.kinds.colors.get(self.slots[position].entry).len() as u8);
            self.slots[position] = Slot { var, wire: NO_WIRING, ..self.slots[position] };
            self.mark_stale(position);
        }
        self.entries = self.slots.clone();
    }

    /// How much the sweep has left for the search.
    pub fn remainder(&self) -> usize {
        self.nodes.len() + self.kinds.total_tiles
    }

    /// Sweeps the next line, and those before `end` that repeat it.
    #[inline]
    pub fn advance(&mut self, end: u32) -> Result<(), Stop> {
        let next_change = self.apply_changes(self.line);
        self.offer_upward()?;
        let lines = if self.spans.is_empty() {
            (next_change.min(end) - self.line).min(u16::MAX.into())
        } else {
            self.settle_downward()?;
            1
        };
        self.log.push(Step { action: Step::LINES, argument: lines as u16 });
        self.line += lines;
        Ok(())
    }

    #[inline(always)]
    fn mark_stale(&mut self, position: usize) {
        self.stale[position / 64] |= 1 << (position % 64);
    }

    /// Brings the rules up to `line`. Returns the next line in which one changes.
    #[inline(always)]
    fn apply_changes(&mut self, line: u32) -> u32 {
        while let Some(change) = self.rules.change(self.changes_passed, self.backward) {
            if change.border > line {
                return change.border;
            }
            self.slots[change.position].rule ^= change.difference;
            self.mark_stale(change.position);
            self.changes_passed += 1;
        }
        u32::MAX
    }

    /// Renews the offers from each stale position on, and notes the spans that this took.
    #[inline(always)]
    fn offer_upward(&mut self) -> Result<(), Stop> {
        self.spans.clear();
        let mut end = 0;
        for (index, word) in self.stale.iter_mut().enumerate() {
            for start in bits(std::mem::take(word)).map(|bit| 64 * index + bit) {
                if start < end {
                    continue;
                }
                let mut lower = self.slots[start].lower;
                end = start;
                loop {
                    lower = self.kinds.offer(self.slots[end].rule, self.slots[end].entry, lower)?;
                    end += 1;
                    match self.slots.get_mut(end) {
                        Some(next) if next.lower != lower => next.lower = lower,
                        _ => break,
                    }
                }
                self.spans.push((start, end));
            }
        }
        Ok(())
    }

    /// Fixes the kind of each cell in the spans, and below them for as long as anything changes.
    #[inline(always)]
    fn settle_downward(&mut self) -> Result<(), Stop> {
        let mut position = self.slots.len();
        while let Some((start, end)) = self.spans.pop() {
            position = position.min(end);
            let mut changed = false;
            while position > start || changed {
                position -= 1;
                let slot = &mut self.slots[position];
                let outcome = self.kinds.outcome(slot.rule, slot.entry, slot.lower, slot.higher)?;
                let was = std::mem::replace(&mut slot.wire, outcome.wire);
                if outcome.wire == NO_WIRING {
                    self.extend_chain(position, outcome.kind)?;
                } else if was != outcome.wire {
                    self.log.push(Step { action: outcome.wire, argument: position as u16 });
                    if std::mem::replace(&mut slot.entry, outcome.exit) != outcome.exit {
                        self.mark_stale(position);
                    }
                }
                changed = position > 0
                    && std::mem::replace(&mut self.slots[position - 1].higher, outcome.lower)
                        != outcome.lower;
            }
        }
        debug_assert!(self.chain.is_empty());
        Ok(())
    }

    /// Takes a cell that is no plain wire. Once its chain is whole, contracts it or makes it nodes.
    #[inline(never)]
    fn extend_chain(&mut self, position: usize, kind: KindId) -> Result<(), Stop> {
        self.mark_stale(position);
        self.chain.push(kind);
        if self.kinds.get(kind).sizes[LOWER] > 1 {
            return Ok(());
        }
        let highest = position + self.chain.len() - 1;
        match self.kinds.wiring(&self.chain)? {
            NO_WIRING => self.add_nodes(highest),
            action => {
                let wiring = self.kinds.wirings.get(action);
                let vars: [Var; MAX_CELLS] = wiring.sources.map(|source| {
                    source.map_or(CONSTANT, |cell| self.slots[highest - usize::from(cell)].var)
                });
                for (cell, slot) in self.slots[position..=highest].iter_mut().rev().enumerate() {
                    (slot.entry, slot.var) = (wiring.exits[cell], vars[cell]);
                }
                self.log.push(Step { action, argument: highest as u16 });
            }
        }
        self.chain.clear();
        Ok(())
    }

    fn add_nodes(&mut self, highest: usize) {
        let mut higher = CONSTANT;
        for cell in 0..self.chain.len() {
            let (position, kind) = (highest - cell, self.chain[cell]);
            let (sizes, exit_colors) = (self.kinds.get(kind).sizes, self.kinds.get(kind).colors[EXIT]);
            let (lower, exit) = (self.add_variable(sizes[LOWER]), self.add_variable(sizes[EXIT]));
            let slot = &mut self.slots[position];
            self.nodes.push((kind, [lower, higher, slot.var, exit]));
            self.log.push(Step { action: Step::NODE, argument: position as u16 });
            (slot.entry, slot.var, higher) = (exit_colors, exit, lower);
        }
    }

    fn add_variable(&mut self, size: u8) -> Var {
        if size <= 1 {
            return CONSTANT;
        }
        self.sizes.push(size);
        self.sizes.len() as Var - 1
    }
}
