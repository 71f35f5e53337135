//! Arc consistency on the whole region, established once for all the methods that search it.
//!
//! With many pins or tiles, that is most of the work of an easy problem. It also carries what a boundary implies far
//! into the region, which a search of a window could not see by itself. Whichever method has a turn takes it further.
//!
//! The same few sets of colours occur all over a region. So each set is stored once and has a number, an edge holds
//! only that number, and the result of revising a cell is remembered for its four numbers and its pin. Most revisions
//! are then one look-up, however many tiles there are.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::shape::Shape;
use crate::collections::{ClaimedMap, ClaimedVec, Interner};
use crate::limits::{OutOfMemory, Reason, Ticks};
use crate::solver::cdcl::{Network, NodeId, Quad, Value, Var, has_member, members};
use crate::solver::model::{ANY, CellRules, Outcome, Palette, Rule, Task, axis_of, with_color};
use crate::solver::turn::Turn;
use crate::wang::{Side, TileId};

const TICKS_PER_REVISION: Ticks = 16;
const TICKS_PER_NEW_REVISION: Ticks = 200;
const TICKS_PER_TILE: Ticks = 5;
/// The remembered revisions are forgotten when there are this many, so that they stay in the cache.
const MOST_REMEMBERED: usize = 1 << 16;
/// With no more tiles than this, reading them all is quicker than finding those of the narrowest side.
const FEW_TILES: usize = 48;

/// The number of a set of values.
type SetId = u32;
/// The number of the empty set.
const EMPTY: SetId = 0;

/// The values that each edge of the region has left.
#[derive(Debug)]
pub(crate) struct RootDomains {
    shape: Shape,
    /// For each variable of the shape.
    edges: ClaimedVec<SetId>,
    /// Each set as bits, and the number of its members.
    sets: Interner<u64>,
    sizes: ClaimedVec<u32>,
}

impl RootDomains {
    /// The values of a variable of the whole region's grid, as bits.
    #[inline]
    pub fn domain(&self, var: Var) -> &[u64] {
        self.sets.get(self.edges[var as usize])
    }

    /// Passes each tile that a cell has left to `visit`, in no particular order. Returns how many it had to look at.
    pub fn for_each_tile(
        &self,
        task: Task<'_>,
        (x, y): (u32, u32),
        mut visit: impl FnMut(TileId, Quad<Value>),
    ) -> Result<usize, OutOfMemory> {
        let rule = task.rules_once_built().at(x, y);
        if rule.is_hole() {
            return Ok(0);
        }
        let (palette, ids) =
            (task.tables.palette()?, self.shape.scope(x, y).map(|var| self.edges[var as usize]));
        let (domains, mut looked_at) = (ids.map(|id| self.sets.get(id)), 0);
        let mut offer = |tile: TileId| {
            looked_at += 1;
            let Some(&values) = palette.tuples.get(usize::from(tile)) else { return };
            let fits =
                (0..4).fold(true, |fits, side| fits & has_member(domains[side], values[side] as usize));
            if fits && self.shape.allows(values) {
                visit(tile, values);
            }
        };
        let size = |side: &Side| self.sizes[ids[*side as usize] as usize];
        let narrowest = Side::ALL.into_iter().min_by_key(size).expect("there are sides");
        if let Some(pinned) = rule.pinned(task.region) {
            pinned.iter().copied().for_each(offer);
        } else if task.tiles.len() <= FEW_TILES || 3 * size(&narrowest) > palette.sizes[narrowest as usize] {
            (0..task.tiles.len() as TileId).for_each(offer);
        } else {
            let (by_side, colors) = (task.tables.by_side()?, palette.colors()[axis_of(narrowest)]);
            for &color in members(domains[narrowest as usize]).filter_map(|value| colors.get(value)) {
                by_side.fitting(with_color([ANY; 4], narrowest, color)).iter().for_each(|&tile| offer(tile));
            }
        }
        Ok(looked_at)
    }

    fn number_of(&mut self, set: &[u64]) -> Result<SetId, OutOfMemory> {
        let id = self.sets.intern(set)?;
        if id as usize == self.sizes.len() {
            self.sizes.push(set.iter().map(|word| word.count_ones()).sum())?;
        }
        Ok(id)
    }
}

/// The propagation under way.
#[derive(Debug)]
struct Propagation {
    domains: RootDomains,
    /// The sets of a cell's edges and the address of its pin, and the sets that a revision leaves it.
    remembered: ClaimedMap<(Quad<SetId>, usize), Quad<SetId>>,
    /// The cells from this one on have yet to be revised for the first time.
    next_unrevised: NodeId,
    /// The cells to revise again. Those beside an edge with one colour go first, and the others in rounds.
    urgent: ClaimedVec<NodeId>,
    this_round: ClaimedVec<NodeId>,
    next_round: ClaimedVec<NodeId>,
    is_due: ClaimedVec<bool>,
    /// Room for a set of values for each side.
    bits: ClaimedVec<u64>,
}

impl Propagation {
    fn new(task: Task<'_>, turn: &mut Turn<'_>) -> Result<Self, Reason> {
        let (shape, memory, palette) = (Shape::whole(task.region), task.memory, task.tables.palette()?);
        memory.check(
            (size_of::<Rule>() as u64 + 1) * shape.places() + size_of::<SetId>() as u64 * shape.variables(),
        )?;
        if shape.variables() > 8 * Network::MOST_VARIABLES {
            return Err(memory.too_many_to_number().into());
        }
        let words = palette.sizes[0].max(palette.sizes[1]).div_ceil(64) as usize;
        let (edges, sets, sizes) = (ClaimedVec::new(memory), Interner::new(memory), ClaimedVec::new(memory));
        let mut propagation = Self {
            domains: RootDomains { shape, edges, sets, sizes },
            remembered: ClaimedMap::new(memory),
            next_unrevised: 0,
            urgent: ClaimedVec::new(memory),
            this_round: ClaimedVec::new(memory),
            next_round: ClaimedVec::new(memory),
            is_due: ClaimedVec::zeroed(shape.places() as usize, memory)?,
            bits: ClaimedVec::zeroed(4 * words, memory)?,
        };
        assert_eq!(propagation.number_of(0..0)?, EMPTY);
        let all_values =
            [propagation.number_of(0..palette.sizes[0])?, propagation.number_of(0..palette.sizes[1])?];
        propagation.domains.edges.reserve(shape.variables() as usize)?;
        for _ in 0..shape.variables() / 2 {
            turn.spend(2)?;
            propagation.domains.edges.extend_from_slice(&all_values)?;
        }
        Ok(propagation)
    }

    fn number_of(&mut self, values: impl IntoIterator<Item = Value>) -> Result<SetId, OutOfMemory> {
        let words = self.bits.len() / 4;
        self.bits[..words].fill(0);
        values.into_iter().for_each(|value| self.bits[value as usize / 64] |= 1 << (value % 64));
        self.domains.number_of(&self.bits[..words])
    }

    /// Returns whether every cell keeps a tile, unless the turn ends first.
    fn run(
        &mut self,
        task: Task<'_>,
        rules: &CellRules,
        turn: &mut Turn<'_>,
    ) -> Result<Option<bool>, OutOfMemory> {
        let palette = task.tables.palette()?;
        while !turn.is_out() {
            turn.charge(TICKS_PER_REVISION);
            let is_first_revision = (self.next_unrevised as usize) < self.is_due.len();
            let Some(cell) = self.next_cell() else { return Ok(Some(true)) };
            let (rule, place) = (rules.all()[cell as usize], self.domains.shape.place_of_node(cell));
            if rule.is_hole() {
                continue;
            }
            let scope = self.domains.shape.scope(place.0, place.1);
            let before = scope.map(|var| self.domains.edges[var as usize]);
            if is_first_revision && rule.colors != [ANY; 4] {
                self.prescribe(scope, rule, palette)?;
            }
            let after = self.revised(task, place, rule, turn)?;
            if after[0] == EMPTY {
                return Ok(Some(false));
            }
            if after != before {
                for side in
                    Side::ALL.into_iter().filter(|&side| after[side as usize] != before[side as usize])
                {
                    self.domains.edges[scope[side as usize] as usize] = after[side as usize];
                    if let Some((x, y)) = task.region.position_across(place.0, place.1, side) {
                        self.mark_due(self.domains.shape.node(x, y), after[side as usize])?;
                    }
                }
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn next_cell(&mut self) -> Option<NodeId> {
        if (self.next_unrevised as usize) < self.is_due.len() {
            self.next_unrevised += 1;
            return Some(self.next_unrevised - 1);
        }
        loop {
            if self.this_round.is_empty() {
                std::mem::swap(&mut self.this_round, &mut self.next_round);
                self.this_round.reverse();
            }
            let cell = self.urgent.pop().or_else(|| self.this_round.pop())?;
            if std::mem::take(&mut self.is_due[cell as usize]) {
                return Some(cell);
            }
        }
    }

    /// Queues a cell whose edge has been narrowed to `set`, unless its first revision is still to come.
    #[inline(always)]
    fn mark_due(&mut self, cell: NodeId, set: SetId) -> Result<(), OutOfMemory> {
        if cell >= self.next_unrevised {
            return Ok(());
        }
        let was_due = std::mem::replace(&mut self.is_due[cell as usize], true);
        match self.domains.sizes[set as usize] {
            1 => self.urgent.push(cell),
            _ if was_due => Ok(()),
            _ => self.next_round.push(cell),
        }
    }

    /// Narrows the edges of a cell to its prescribed colours.
    fn prescribe(&mut self, scope: Quad<Var>, rule: Rule, palette: &Palette) -> Result<(), OutOfMemory> {
        for side in Side::ALL.into_iter().filter(|&side| rule.colors[side as usize] != ANY) {
            let (var, value) = (scope[side as usize], palette.value(side, rule.colors[side as usize]));
            let value = value.filter(|&value| has_member(self.domains.domain(var), value as usize));
            self.domains.edges[var as usize] = self.number_of(value)?;
        }
        Ok(())
    }

    /// The values of the tiles that a cell has left, for each side.
    #[inline(always)]
    fn revised(
        &mut self,
        task: Task<'_>,
        place: (u32, u32),
        rule: Rule,
        turn: &mut Turn<'_>,
    ) -> Result<Quad<SetId>, OutOfMemory> {
        let before = self.domains.shape.scope(place.0, place.1).map(|var| self.domains.edges[var as usize]);
        let key = (before, rule.pinned(task.region).map_or(0, |tiles| Arc::as_ptr(tiles).addr()));
        if let Some(&after) = self.remembered.get(&key) {
            return Ok(after);
        }
        let (words, bits) = (self.bits.len() / 4, &mut self.bits[..]);
        bits.fill(0);
        let looked_at = self.domains.for_each_tile(task, place, |_, values| {
            (0..4)
                .for_each(|side| bits[side * words + values[side] as usize / 64] |= 1 << (values[side] % 64));
        })?;
        turn.charge(TICKS_PER_NEW_REVISION + TICKS_PER_TILE * (looked_at + words) as Ticks);
        let mut after = before;
        for (id, set) in after.iter_mut().zip(bits.chunks(words)) {
            if !set.iter().eq(self.domains.sets.get(*id)) {
                *id = self.domains.number_of(set)?;
            }
        }
        if self.remembered.len() == MOST_REMEMBERED {
            self.remembered.clear();
        }
        self.remembered.insert(key, after)?;
        Ok(after)
    }
}

/// The propagation of one solve, which its methods share.
#[derive(Debug, Default)]
pub(crate) struct Root {
    under_way: Mutex<Option<Propagation>>,
    /// It holds `None` if a cell has no tile left.
    result: OnceLock<Option<RootDomains>>,
    has_begun: AtomicBool,
    spent: AtomicU64,
}

impl Root {
    /// The work that it has taken so far, on the turns of all methods.
    pub fn spent(&self) -> Ticks {
        self.spent.load(Ordering::Relaxed)
    }

    /// The domains, once they are consistent.
    pub fn domains(&self) -> Option<&RootDomains> {
        self.result.get()?.as_ref()
    }

    /// The work of its next step, or once it is done, `then`.
    pub fn next_step(&self, task: Task<'_>, then: Ticks) -> Ticks {
        match (self.has_begun.load(Ordering::Relaxed), self.domains()) {
            // Beginning is of no use without the time to revise each cell once.
            (false, _) => CellRules::cost(task.region) + TICKS_PER_REVISION * task.region.positions(),
            (true, None) => 0,
            (true, Some(_)) => then,
        }
    }

    /// Propagates for the rest of the turn, as the step of a method that has found no [`domains`](Self::domains) yet.
    pub fn advance(&self, task: Task<'_>, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let (mut slot, before) =
            (self.under_way.lock().unwrap_or_else(PoisonError::into_inner), turn.spent());
        if self.result.get().is_none() {
            // After an error the propagation is dropped, and the next method to ask starts it again.
            let mut propagation = slot.take().map_or_else(|| Propagation::new(task, turn), Ok)?;
            self.has_begun.store(true, Ordering::Relaxed);
            let holds = propagation.run(task, task.rules(turn)?, turn)?;
            self.spent.fetch_add(turn.spent() - before, Ordering::Relaxed);
            match holds {
                None => *slot = Some(propagation),
                Some(holds) => {
                    self.result.set(holds.then_some(propagation.domains)).expect("the lock is held")
                }
            }
        }
        let is_refuted = matches!(self.result.get(), Some(None));
        Ok(if is_refuted { Outcome::Refuted(task.proof_by_propagation()) } else { Outcome::Paused })
    }
}
