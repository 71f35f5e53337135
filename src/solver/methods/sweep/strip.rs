//! The sweep over consecutive lines. It takes a [`Line`] through them, contracts the chains that are wirings, and makes
//! the other cells nodes of the reduced problem.

use std::sync::Arc;

use super::cell::{CONSTANT, Colors, ENTRY, EXIT, KindId, LOWER, NO_WIRING, Slot, WiringId};
use super::changes::Changes;
use super::gliders::Gliders;
use super::line::Line;
use super::log::{Log, Step};
use super::pass_through::PassThrough;
use super::revision::Reviser;
use super::segment::Motion;
use super::stop::Stop;
use crate::collections::ClaimedVec;
use crate::limits::{Meter, OutOfMemory};
use crate::solver::cdcl::{Quad, Var};
use crate::solver::grid::Edge;
use crate::solver::model::Task;
use crate::solver::tuning::SweepTuning;

const TICKS_PER_VISIT: usize = 4;
const TICKS_PER_STEP: usize = 4;
const TICKS_PER_NODE: usize = 20;
/// The reconstruction looks at the deadline only between steps, and writes this many cells in a few milliseconds.
const MAX_CELLS_PER_STEP: usize = 1 << 24;

/// A variable with several values, and the first edge of its wire: one side of the cell at a position of a line.
#[derive(Clone, Copy)]
struct Variable {
    line: u32,
    position: u16,
    side: u8,
    colors: Colors,
}

pub struct Strip<'a> {
    tuning: SweepTuning,
    pub changes: Arc<Changes>,
    pub reviser: Reviser<'a>,
    /// Whether it runs from the region's last line to its first.
    pub backward: bool,
    /// The first line of the log, and the next line to sweep, both counted in the sweep's direction.
    first_line: u32,
    pub line: u32,
    changes_passed: usize,
    /// The most lines that one step of the log, or one glider, may stand for.
    longest_step: u32,
    pub front: Line,
    /// The slots as the first line found them, if another strip comes before it.
    pub entries: ClaimedVec<Slot>,
    pass_through: PassThrough,
    gliders: Option<Box<Gliders>>,
    pub log: Log,
    /// The cells that are left for the search, with the variable of each side.
    pub nodes: ClaimedVec<(KindId, Quad<Var>)>,
    /// Variable `n` has index `n - 1`, since [`CONSTANT`] is not listed.
    variables: ClaimedVec<Variable>,
    /// Room for the kinds of one chain.
    chain: ClaimedVec<KindId>,
}

impl<'a> Strip<'a> {
    /// A sweep from one end of the region.
    pub(crate) fn new(
        task: Task<'a>,
        changes: &Arc<Changes>,
        backward: bool,
    ) -> Result<Box<Self>, OutOfMemory> {
        let (tuning, memory, line_len) = (task.tuning.sweep, task.memory, changes.line_len);
        let mut front = Line::new(line_len, memory)?;
        (0..line_len).for_each(|position| front.dirty.insert(position));
        Ok(Box::new(Self {
            tuning,
            changes: Arc::clone(changes),
            reviser: Reviser::new(task, Arc::clone(changes), backward)?,
            backward,
            first_line: 0,
            line: 0,
            changes_passed: 0,
            longest_step: (MAX_CELLS_PER_STEP / line_len).min(u16::MAX.into()) as u32,
            front,
            entries: ClaimedVec::new(memory),
            pass_through: PassThrough::new(),
            gliders: (changes.lines >= tuning.least_lines_for_gliders)
                .then(|| Gliders::new(tuning, memory))
                .transpose()?,
            log: Log::with_room(3 * line_len + (6 * changes.lines as usize).min(4096), memory)?,
            // The first and the last line are usually all nodes.
            nodes: ClaimedVec::with_capacity(2 * line_len, memory)?,
            variables: ClaimedVec::with_capacity(2 * line_len, memory)?,
            chain: ClaimedVec::new(memory),
        }))
    }

    /// Makes a new strip begin at `first_line`, in the middle of the region.
    ///
    /// It first sweeps the square before that line, assuming nothing about what enters it. A disturbance that moves by
    /// one position in each line has left by then, so it mostly knows as much as a sweep from the region's end would. It
    /// then forgets that square but for the colours that leave it, and those edges get new variables.
    pub(super) fn begin_at(&mut self, first_line: u32, meter: &mut Meter<'_>) -> Result<(), Stop> {
        self.line = first_line - self.changes.line_len as u32;
        self.apply_changes(self.line - 1);
        for slot in &mut self.front.slots {
            slot.situation.update(ENTRY, self.reviser.any_exit(slot.situation)?);
        }
        while self.line < first_line {
            self.advance(first_line, meter)?;
            self.first_line = self.line;
            self.log.clear();
            self.nodes.clear();
            self.variables.clear();
        }
        for position in 0..self.front.slots.len() {
            let var = self.add_variable(position, ENTRY, self.front.slots[position].entry())?;
            self.front.slots[position] = Slot { var, wire: NO_WIRING, ..self.front.slots[position] };
            self.front.dirty.insert(position);
        }
        Ok(self.entries.extend_from_slice(&self.front.slots)?)
    }

    /// Sweeps the lines before `end`, or as many as the meter's budget allows.
    #[inline(never)]
    pub(crate) fn run(&mut self, end: u32, meter: &mut Meter<'_>) -> Result<(), Stop> {
        while self.line < end && !meter.is_out() {
            self.advance(end, meter)?;
        }
        Ok(())
    }

    /// The positions of the lines in the log.
    pub fn positions_logged(&self) -> usize {
        (self.line - self.first_line) as usize * self.changes.line_len
    }

    /// The motion of each phase that the log may name.
    pub fn motions(&self) -> &[Motion] {
        self.gliders.as_ref().map_or(&[], |gliders| &gliders.motions)
    }

    /// The number of values of each variable but the constant.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = u32> {
        self.variables.iter().map(|variable| self.reviser.colors.get(variable.colors).len() as u32)
    }

    /// The edge that one of its variables stands for.
    pub(super) fn edge(&self, var: Var) -> Edge<'_> {
        let Variable { line, position, side, colors } = self.variables[var as usize - 1];
        let line = if self.backward { self.changes.lines - 1 - line } else { line };
        let (x, y) = self.changes.cell(line, position.into());
        Edge { x, y, side: self.reviser.sides[usize::from(side)], colors: self.reviser.colors.get(colors) }
    }

    /// A measure of its work, of which only differences mean anything.
    #[inline(always)]
    fn ticks(&self) -> usize {
        self.reviser.meter.spent() as usize
            + TICKS_PER_VISIT * self.front.visits
            + TICKS_PER_STEP * self.log.len()
            + TICKS_PER_NODE * self.nodes.len()
    }

    /// Sweeps the next line, and those before `end` that repeat it or that a glider crosses.
    #[inline(never)]
    fn advance(&mut self, end: u32, meter: &mut Meter<'_>) -> Result<(), Stop> {
        // A line has at most a step for each position and one for its end, and so has the glider that follows it.
        let most_steps = 2 * (self.changes.line_len + 1);
        if self.log.room() < most_steps {
            self.grow_log(most_steps, end)?;
        }
        let before = self.ticks();
        let swept = self.sweep_lines(end);
        meter.spend(self.ticks() - before)?;
        swept
    }

    /// Makes room for twice the steps that the lines up to `end` would take at the rate so far, since room that stays
    /// untouched costs no time. But a few lines say little about the rest, so the log grows by a bounded factor.
    #[cold]
    fn grow_log(&mut self, least: usize, end: u32) -> Result<(), OutOfMemory> {
        let factor = 2.0 * f64::from(end - self.line) / f64::from(self.line - self.first_line + 1);
        self.log.reserve(least + (self.log.len() as f64 * factor.clamp(1.0, 100.0)) as usize)
    }

    #[inline(always)]
    fn sweep_lines(&mut self, end: u32) -> Result<(), Stop> {
        let end = end.min(self.apply_changes(self.line)).min(self.line + self.longest_step);
        if !self.front.pass_upward(&mut self.reviser)? {
            self.log.push(Step::Lines((end - self.line) as u16));
            self.line = end;
            return Ok(());
        }
        self.front.pass_downward(&mut self.reviser, &mut self.pass_through, &mut self.log)?;
        let is_all_wires = self.front.unwired.is_empty();
        if !is_all_wires {
            self.contract_chains()?;
        }
        self.log.push(Step::Lines(1));
        self.line += 1;
        if is_all_wires
            && self.line < end
            && let Some(gliders) = &mut self.gliders
        {
            let tables = (&mut self.reviser, &mut self.pass_through);
            self.line += gliders.follow(&mut self.front, tables, &mut self.log, self.line..end)?;
        }
        Ok(())
    }

    /// Brings the conditions up to `line`. Returns the next line in which they change.
    #[inline(always)]
    fn apply_changes(&mut self, line: u32) -> u32 {
        while let Some(change) = self.changes.get(self.changes_passed, self.backward) {
            if change.border > line {
                return change.border;
            }
            self.front.slots[usize::from(change.position)].situation.change_conditions(change.difference);
            self.front.dirty.insert(change.position.into());
            self.changes_passed += 1;
        }
        u32::MAX
    }

    /// Splits the cells that are not wires into chains, at the edges with one colour. Each chain becomes a wiring, or
    /// else nodes.
    #[inline(never)]
    fn contract_chains(&mut self) -> Result<(), Stop> {
        for index in 0..self.front.unwired.len() {
            let (position, kind) = self.front.unwired[index];
            self.front.dirty.insert(position);
            self.chain.push(kind)?;
            if self.reviser.kind(kind).sizes[LOWER] == 1 {
                let highest = position + self.chain.len() - 1;
                match self.reviser.wiring(&self.chain)? {
                    NO_WIRING => self.add_nodes(highest)?,
                    wiring => self.add_wiring(wiring, highest),
                }
                self.chain.clear();
            }
        }
        assert!(self.chain.is_empty(), "a chain ends at a wire, or with the line");
        Ok(())
    }

    fn add_wiring(&mut self, id: WiringId, highest: usize) {
        let wiring = self.reviser.wirings.get(id);
        let var_at = |cell: u8| self.front.slots[highest - usize::from(cell)].var;
        let vars = wiring.sources.map(|source| source.map_or(CONSTANT, var_at));
        for (cell, slot) in
            self.front.slots[..=highest].iter_mut().rev().take(wiring.cells.into()).enumerate()
        {
            (slot.situation, slot.var) = (slot.situation.with(ENTRY, wiring.exits[cell]), vars[cell]);
        }
        self.log.push(Step::Wiring { wiring: id, highest });
    }

    /// Makes a node of each cell of the current chain.
    fn add_nodes(&mut self, highest: usize) -> Result<(), Stop> {
        let mut higher = CONSTANT;
        for cell in 0..self.chain.len() {
            let (position, kind) = (highest - cell, self.chain[cell]);
            let colors = self.reviser.kind(kind).colors;
            let lower = self.add_variable(position, LOWER, colors[LOWER])?;
            let exit = self.add_variable(position, EXIT, colors[EXIT])?;
            let slot = &mut self.front.slots[position];
            self.nodes.push((kind, [lower, higher, slot.var, exit]))?;
            self.log.push(Step::Node(position));
            (slot.situation, slot.var) = (slot.situation.with(ENTRY, colors[EXIT]), exit);
            higher = lower;
        }
        if self.is_too_dense() { Err(Stop::TooDense) } else { Ok(()) }
    }

    /// Whether the reduced problem, with its tables, is too large beside the lines that it stands for.
    fn is_too_dense(&self) -> bool {
        let SweepTuning { spare_nodes, dense_lines, most_density, .. } = self.tuning;
        let allowed = (most_density * self.positions_logged() as f64) as usize;
        self.nodes.len() + self.reviser.total_tiles
            > spare_nodes + dense_lines * self.changes.line_len + allowed
    }

    fn add_variable(&mut self, position: usize, side: usize, colors: Colors) -> Result<Var, OutOfMemory> {
        if self.reviser.colors.get(colors).len() <= 1 {
            return Ok(CONSTANT);
        }
        self.variables.push(Variable {
            line: self.line,
            position: position as u16,
            side: side as u8,
            colors,
        })?;
        Ok(self.variables.len() as Var)
    }
}
