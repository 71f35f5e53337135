//! Deciding cell after cell with propagation, and erasing a window at each dead end.
//!
//! This is what makers of games know as *wave function collapse* (Gumin, 2016), with the local erasure of Zzyzek's
//! *Punch out model synthesis* (2025). It suits a game's map, where a tile that begins a house commits the next ten
//! cells, and where nearly every choice that propagation allows can be continued.
//!
//! A cell's tile is drawn by the weights. If propagation then empties a cell, the choice is taken back and that tile is
//! ruled out. If that fails too, the dead end is older. Then a window round it gets all its tiles back, and its cells are
//! decided again. The more work a place has wasted, the larger that window is.
//!
//! The region is decided in small blocks, each from a random corner. One fixed order would give the map a direction, and
//! with many tile sets it would also run into the same kind of dead end again and again.

mod groups;
mod wave;

use wave::{Position, Propagation, Wave};

use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Reason, Ticks};
use crate::schedule::Outlook;
use crate::solver::model::{CellRules, Outcome, Rule, Task, Window, Worker};
use crate::solver::random::{WeightedDraw, mix};
use crate::solver::turn::Turn;
use crate::wang::Tiling;
use crate::wang::tiling::Layout;

const TICKS_PER_CELL: Ticks = 6;
const TICKS_PER_CHOICE: Ticks = 60;
const TICKS_PER_TILE: Ticks = 5;
const TICKS_TO_INDEX_TILE: Ticks = 100;

/// The change whose propagation is under way.
#[derive(Clone, Copy)]
enum Attempt {
    /// The region's own conditions.
    Conditions,
    Choice(Position, usize),
    /// Ruling out a tile whose choice has failed.
    Refutation(Position),
    /// Giving a window its tiles back, after a dead end at this cell.
    Erasure(Position, Window),
}

/// What has gone wrong in one block. Work is counted in revisions, whose number does not grow with the tile set.
#[derive(Clone, Copy, Default)]
struct Trouble {
    wasted: u64,
    wasted_at_erasure: u64,
    erasures: u32,
}

pub(crate) struct Collapse<'a> {
    task: Task<'a>,
    state: Option<Box<State<'a>>>,
    spent: Ticks,
    /// The number of blocks begun, and the work before the last of them.
    pace: (u64, Ticks),
    /// The work before the first block, which went into propagating the region's conditions.
    spent_on_conditions: Ticks,
}

struct State<'a> {
    task: Task<'a>,
    rules: &'a CellRules,
    wave: Wave<'a>,
    /// With the count of revisions at its start.
    attempt: Option<(Attempt, u64)>,
    /// The cells to decide before the next block, with the next one last. Some may be settled already.
    due: ClaimedVec<Position>,
    blocks_begun: u64,
    trouble: ClaimedMap<u64, Trouble>,
    draws: u64,
}

/// The blocks of a region, numbered band by band, and in each band the other way than in the one before.
#[derive(Clone, Copy)]
struct Blocks {
    side: u32,
    across: u32,
    down: u32,
}

impl Blocks {
    fn of(task: Task<'_>) -> Self {
        let side = task.tuning.lns.block_side;
        Self { side, across: task.region.width().div_ceil(side), down: task.region.height().div_ceil(side) }
    }

    fn count(self) -> u64 {
        u64::from(self.across) * u64::from(self.down)
    }

    /// The column of the block at some place in a band, and also the place of the block in some column.
    fn turned(self, place: u32, band: u32) -> u32 {
        if band.is_multiple_of(2) { place } else { self.across - 1 - place }
    }

    fn number_at(self, (x, y): Position) -> u64 {
        u64::from(y / self.side) * u64::from(self.across)
            + u64::from(self.turned(x / self.side, y / self.side))
    }

    fn window(self, task: Task<'_>, number: u64) -> Window {
        let (band, place) =
            ((number / u64::from(self.across)) as u32, (number % u64::from(self.across)) as u32);
        Window::of_cell((self.turned(place, band) * self.side, band * self.side)).grown(
            task.region,
            [0, self.side - 1],
            false,
        )
    }
}

impl<'a> Collapse<'a> {
    /// `None` unless there are several blocks along each axis.
    pub fn new(task: Task<'a>) -> Option<Self> {
        let Blocks { across, down, .. } = Blocks::of(task);
        let applies = across > 1 && down > 1 && task.tiles.len() > 1;
        applies.then_some(Self { task, state: None, spent: 0, pace: (0, 0), spent_on_conditions: 0 })
    }
}

impl<'a> State<'a> {
    /// `None` if a cell's conditions allow no tile.
    fn new(task: Task<'a>, turn: &mut Turn<'_>) -> Result<Option<Self>, Reason> {
        task.check_room_for_tiling()?;
        turn.spend(TICKS_TO_INDEX_TILE * task.tiles.len() as Ticks)?;
        let (mut wave, rules) = (Wave::new(task, turn)?, task.rules(turn)?);
        for position in Window::whole(task.region).cells(task.region) {
            turn.spend(2)?;
            let rule = rules.at(position.0, position.1);
            if rule != Rule::FREE && !wave.reset(position, rule, turn)? {
                return Ok(None);
            }
        }
        let (due, trouble) = (ClaimedVec::new(task.memory), ClaimedMap::new(task.memory));
        Ok(Some(Self {
            task,
            rules,
            wave,
            attempt: Some((Attempt::Conditions, 0)),
            due,
            blocks_begun: 0,
            trouble,
            draws: 0,
        }))
    }

    fn random(&mut self) -> u64 {
        self.draws += 1;
        mix(self.task.seed.unwrap_or(0), self.draws)
    }

    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        if let Some((attempt, revisions_before)) = self.attempt {
            match self.wave.propagate(turn)? {
                Propagation::Paused => return Ok(Outcome::Paused),
                Propagation::Consistent => self.keep(attempt, turn)?,
                Propagation::Emptied(_) if matches!(attempt, Attempt::Conditions) => {
                    return Ok(Outcome::Exhausted);
                }
                Propagation::Emptied(emptied) => {
                    self.recover(attempt, emptied, self.wave.revisions - revisions_before, turn)?;
                    return Ok(Outcome::Paused);
                }
            }
        }
        while let Some(&position) = self.due.last() {
            turn.spend(TICKS_PER_CELL)?;
            if self.wave.settled_tile(position).is_none() {
                return self.choose(position, turn).map(|()| Outcome::Paused);
            }
            self.due.pop();
        }
        let blocks = Blocks::of(self.task);
        if self.blocks_begun == blocks.count() {
            return self.tiling(turn).map(Outcome::Tiled);
        }
        self.blocks_begun += 1;
        self.make_due(blocks.window(self.task, self.blocks_begun - 1), turn).map(|()| Outcome::Paused)
    }

    fn begin(&mut self, attempt: Attempt) {
        self.attempt = Some((attempt, self.wave.revisions));
    }

    fn keep(&mut self, attempt: Attempt, turn: &mut Turn<'_>) -> Result<(), Reason> {
        self.wave.commit();
        self.attempt = None;
        if let Attempt::Erasure(_, window) = attempt { self.make_due(window, turn) } else { Ok(()) }
    }

    /// Puts a window's cells first, in one of the eight orders, as far as they are in blocks that have been begun.
    fn make_due(&mut self, window: Window, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (order, blocks, Window { width, height, .. }) = (self.random(), Blocks::of(self.task), window);
        let [is_transposed, flips_x, flips_y] = [1, 2, 4].map(|bit| order & bit != 0);
        let (line_len, lines) = if is_transposed { (height, width) } else { (width, height) };
        for (along, line) in (0..lines).flat_map(|line| (0..line_len).map(move |along| (along, line))) {
            turn.spend(TICKS_PER_CELL)?;
            let (x, y) = if is_transposed { (line, along) } else { (along, line) };
            let (x, y) = (if flips_x { width - 1 - x } else { x }, if flips_y { height - 1 - y } else { y });
            let position = window.locate(self.task.region, x, y);
            if blocks.number_at(position) < self.blocks_begun {
                self.due.push(position)?;
            }
        }
        Ok(())
    }

    fn choose(&mut self, position: Position, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let (mut draw, weights) = (WeightedDraw::new(self.random()), self.task.tiles.draw_weights());
        // Without a seed any tiling will do. The heaviest tiles are a map's background, which commits to little.
        let exponent = if self.task.seed.is_some() { 1 } else { self.task.tuning.lns.weight_exponent };
        for tile in self.wave.tiles_of(position) {
            turn.charge(TICKS_PER_TILE);
            draw.offer(tile, weights.map_or(1.0, |weights| weights[tile].powi(exponent as i32)));
        }
        let tile = draw.chosen.expect("between attempts, every cell has a tile");
        turn.charge(TICKS_PER_CHOICE);
        turn.decisions += 1;
        self.begin(Attempt::Choice(position, tile));
        Ok(self.wave.choose(position, tile, false)?)
    }

    /// Takes back an attempt that has emptied a cell after `wasted` revisions, and begins the next.
    fn recover(
        &mut self,
        failed: Attempt,
        emptied: Position,
        wasted: u64,
        turn: &mut Turn<'_>,
    ) -> Result<(), Reason> {
        let (Attempt::Choice(position, _) | Attempt::Refutation(position) | Attempt::Erasure(position, _)) =
            failed
        else {
            unreachable!("nothing can be done about the region's own conditions")
        };
        let (task, tuning) = (self.task, &self.task.tuning.lns);
        turn.conflicts += 1;
        self.wave.undo();
        let trouble = self.trouble.entry(Blocks::of(task).number_at(position))?.or_default();
        trouble.wasted += wasted;
        // Where each failure takes a long propagation to show, trying one tile after another costs more than erasing.
        let has_patience = trouble.wasted <= 2 * trouble.wasted_at_erasure + tuning.revisions_before_erasure;
        if let Attempt::Choice(_, tile) = failed
            && has_patience
        {
            self.begin(Attempt::Refutation(position));
            return Ok(self.wave.choose(position, tile, true)?);
        }
        let radius = tuning.first_radius
            + trouble.erasures
            + (trouble.wasted / tuning.revisions_per_erased_cell).isqrt() as u32;
        (trouble.wasted_at_erasure, trouble.erasures) = (trouble.wasted, trouble.erasures + 1);
        // What the erased cells implied for those ahead must go too, or it would lead to the same dead end.
        let window =
            Window::spanning(task.region, position, emptied).grown(task.region, [radius, 2 * radius], true);
        self.begin(Attempt::Erasure(position, window));
        self.erase(window, turn)
    }

    fn erase(&mut self, window: Window, turn: &mut Turn<'_>) -> Result<(), Reason> {
        let region = self.task.region;
        for (x, y) in window.cells(region) {
            let has_tile = self.wave.reset((x, y), self.rules.at(x, y), turn)?;
            assert!(has_tile, "the conditions of each cell allowed a tile at the start");
        }
        for ((x, y), side) in window.outer_sides(region) {
            let (x, y) = window.locate(region, x, y);
            if let Some(outside) =
                region.position_across(x, y, side).filter(|&(x, y)| !self.rules.at(x, y).is_hole())
            {
                turn.spend(TICKS_PER_CHOICE)?;
                self.wave.tell_again(outside)?;
            }
        }
        Ok(())
    }

    fn tiling(&self, turn: &mut Turn<'_>) -> Result<Tiling, Reason> {
        let mut tiling = self.task.blank_tiling(Layout::Rows)?;
        for (x, y) in Window::whole(self.task.region).cells(self.task.region) {
            turn.spend(TICKS_PER_CELL)?;
            let tile = self.wave.settled_tile((x, y)).expect("every cell has been decided");
            tiling.set(x, y, Some(tile).filter(|_| !self.rules.at(x, y).is_hole()));
        }
        Ok(tiling)
    }
}

impl Worker for Collapse<'_> {
    fn step(&mut self, turn: &mut Turn<'_>) -> Result<Outcome, Reason> {
        let Some(state) = &mut self.state else {
            self.state = State::new(self.task, turn)?.map(Box::new);
            return Ok(if self.state.is_some() { Outcome::Paused } else { Outcome::Exhausted });
        };
        let before = turn.spent();
        let outcome = state.step(turn)?;
        self.spent += turn.spent() - before;
        if state.blocks_begun == 0 {
            self.spent_on_conditions = self.spent;
        }
        if state.blocks_begun > self.pace.0 {
            self.pace = (state.blocks_begun, self.spent);
        }
        Ok(outcome)
    }

    fn outlook(&self) -> Outlook {
        let ((blocks_begun, spent_before), tuning) = (self.pace, &self.task.tuning.lns);
        let (blocks, done) = (Blocks::of(self.task).count(), blocks_begun.saturating_sub(1));
        // With many tiles, the conditions and the first blocks take far more work than later ones. So it counts as
        // being on course from the start, as if some blocks had been decided at the usual cost.
        let tiles = self.task.tiles.len() as Ticks;
        // A first choice can propagate as far as the conditions did, which on a large map is much work.
        let far_reaching = tuning.far_reaching_choices * self.spent_on_conditions;
        let (assumed, patience) = match tiles > tuning.many_tiles {
            true => (blocks.div_ceil(4), tuning.patience_per_tile * tiles + far_reaching),
            false => (0, 0),
        };
        // The propagation of the conditions, before the first block, is sure to end.
        let is_stuck = blocks_begun > 0 && self.spent > 2 * spent_before + patience;
        if done + assumed == 0 || is_stuck {
            return Outlook::Probing;
        }
        let assumed_work = assumed * u64::from(tuning.block_side).pow(2) * TICKS_PER_TILE * tiles;
        let per_block = (self.spent + assumed_work) / (done + assumed);
        Outlook::OnCourse { remaining: per_block.saturating_mul(blocks - done) }
    }

    fn next_step(&self) -> Ticks {
        let Task { region, tiles, .. } = self.task;
        let set_up = CellRules::cost(region)
            + TICKS_PER_CELL * region.positions()
            + TICKS_TO_INDEX_TILE * tiles.len() as Ticks;
        if self.state.is_some() { 0 } else { set_up }
    }
}
