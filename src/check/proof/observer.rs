//! How cores and translations follow a check, without being part of it.

use super::blocks::Recoding;
use super::board::Board;
use super::set::WORD_BITS;
use super::window::{Cell, Edge};
use crate::wang::Color;

/// Why an edge lost colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The negation of the clause that is being checked.
    Assumption,
    Cell(Cell),
    /// The clause with this index, which is its number less 1.
    Clause(u32),
}

/// A set of colours of any size.
#[derive(Clone, Copy, Debug)]
pub struct Colors<'a>(pub &'a [u16]);

impl Colors<'_> {
    pub fn contains(self, color: Color) -> bool {
        self.0[usize::from(color) / WORD_BITS] >> (usize::from(color) % WORD_BITS) & 1 == 1
    }
}

/// Is told the steps of a proof by clauses, up to its contradiction. It has no say in the check.
pub trait Observer {
    fn start(&mut self, board: &Board);

    /// From here on the cells are blocks.
    fn recoded(&mut self, recoding: &Recoding);

    /// An edge has lost colours. A conflict is the loss of all that it had left.
    fn narrowed(&mut self, edge: Edge, lost: Colors, cause: Cause);

    /// The next clause follows, and what was narrowed since its first assumption is taken back.
    fn derived(&mut self, literals: &mut dyn Iterator<Item = (Edge, Colors)>);

    fn deleted(&mut self, index: u32);

    /// Propagation has found a conflict with nothing assumed.
    fn refuted(&mut self);
}
