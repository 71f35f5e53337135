//! Backtracking in every lane at once. The first decisions tell the lanes apart. After them all go down and
//! come back together, but each decides the first edge that is open to it.

use super::board::{Board, Checkpoint, EdgeId};
use super::mask::{LANE_BITS, LANES, Mask};
use crate::limits::Ticks;
use crate::solver::Proof;
use crate::solver::cdcl::Sequence;
use crate::solver::grid::Shape;
use crate::solver::model::axis_of;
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
    choices: Vec<Choice>,
    /// The lanes that take their value, while the others rule it out.
    takes: Mask,
    /// Whether they have yet to change sides.
    is_first: bool,
    /// No lane has an open edge before this place in the sequence.
    cursor: u32,
    /// How many clauses were standing when it began.
    clauses: usize,
}

#[derive(Debug)]
pub struct Descent {
    sequence: Sequence,
    levels: Vec<Level>,
    decisions: u64,
    /// The numbers of the clauses that no later one implies.
    clauses: Vec<u64>,
}

/// A proof under way, and the colour of each value on each axis.
pub struct Writer<'a> {
    pub proof: &'a mut Proof,
    pub shape: Shape,
    pub colors: [&'a [Color]; 2],
}

impl Descent {
    pub fn new(sequence: Sequence) -> Self {
        Self { sequence, levels: Vec::new(), decisions: 0, clauses: Vec::new() }
    }

    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    /// Decides an edge in each live lane. Fails with a lane that has none left, and so is a solution.
    pub fn go_down(&mut self, board: &mut Board, turn: &mut Turn<'_>) -> Result<(), usize> {
        let (mut undecided, mut choices) = (board.alive, Vec::new());
        let has_open_edge =
            |cell| board.edges_of(cell).any(|edge| !(board.open_lanes(edge) & board.alive).is_empty());
        let from = self.levels.last().map_or(0, |level| level.cursor);
        let cursor = self.sequence.find(from, |cell| has_open_edge(cell).then_some(()));
        let last = cursor.and_then(|(cursor, ())| {
            self.sequence.find(cursor, |cell| {
                board.edges_of(cell).for_each(|edge| choose_at(board, edge, &mut undecided, &mut choices));
                undecided.is_empty().then_some(())
            })
        });
        let (Some((cursor, ())), Some((last, ()))) = (cursor, last) else {
            return Err(undecided.lanes().next().expect("a lane is alive"));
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
            before: board.checkpoint(),
            choices,
            takes,
            is_first: true,
            cursor,
            clauses,
        });
        self.apply(board, turn);
        Ok(())
    }

    fn apply(&self, board: &mut Board, turn: &mut Turn<'_>) {
        let level = self.levels.last().expect("there is a decision");
        level
            .choices
            .iter()
            .for_each(|choice| board.decide(choice.edge, choice.slot, choice.lanes, level.takes));
        turn.decisions += 1;
        turn.charge(TICKS_PER_EDGE * level.choices.len() as Ticks);
    }

    /// Once no lane is left, takes the other side of the latest decision that has one. Returns false if none has.
    pub fn turn_back(
        &mut self,
        board: &mut Board,
        mut writer: Option<Writer<'_>>,
        turn: &mut Turn<'_>,
    ) -> bool {
        turn.conflicts += 1;
        while let Some(level) = self.levels.last() {
            let (depth, is_first) = (self.depth() - 1, level.is_first);
            if let Some(writer) = writer.as_mut().filter(|_| is_first) {
                self.refute(board, writer, turn);
            }
            if is_first && depth >= LANE_BITS {
                let level = &mut self.levels[depth];
                (level.takes, level.is_first) = (!level.takes, false);
                board.restore(level.before);
                self.apply(board, turn);
                return true;
            }
            self.levels.pop();
        }
        false
    }

    /// Writes that no lane's decisions lead to a tiling. Of the two sides of a decision, the second needs
    /// no clause: propagation goes there by itself.
    fn refute(&mut self, board: &Board, writer: &mut Writer<'_>, turn: &mut Turn<'_>) {
        let (top, depth) = (self.levels.last().expect("there is a decision"), self.depth() - 1);
        let distinct = if depth < LANE_BITS { 1 << depth } else { LANES };
        let implied = if depth < LANE_BITS { Vec::new() } else { self.clauses.split_off(top.clauses) };
        for lane in top.before.alive.lanes().take_while(|&lane| lane < distinct) {
            for level in &self.levels {
                let choice =
                    level.choices.iter().find(|choice| choice.lanes.has(lane)).expect("it was alive");
                let (x, y, side) = writer.shape.place_of_variable(board.edges[choice.edge as usize].var);
                let color = [writer.colors[axis_of(side)][board.values[choice.slot] as usize]];
                if level.takes.has(lane) {
                    writer.proof.none_of(x, y, side, color);
                } else {
                    writer.proof.one_of(x, y, side, color);
                }
            }
            turn.charge(TICKS_PER_LITERAL * self.levels.len() as Ticks);
            self.clauses.push(writer.proof.end_clause());
        }
        implied.into_iter().for_each(|clause| writer.proof.delete(clause));
    }
}

/// Lets the `undecided` lanes in which an edge is open choose its first value.
fn choose_at(board: &Board, edge: EdgeId, undecided: &mut Mask, choices: &mut Vec<Choice>) {
    let mut open = board.open_lanes(edge) & *undecided;
    *undecided = *undecided & !open;
    for slot in board.edges[edge as usize].slots.clone() {
        let lanes = open & board.masks[slot];
        if !lanes.is_empty() {
            choices.push(Choice { edge, slot, lanes });
            open = open & !lanes;
        }
    }
}
