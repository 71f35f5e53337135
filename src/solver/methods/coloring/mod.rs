//! Colouring arguments: weights on colours under which the tiles cannot make up what the boundary asks. Answers UNSAT only.
//!
//! **The idea.** Give each colour on each edge an integer weight. A tile *gains* the weights on its south and east sides,
//! and loses those on its north and west sides. If the gains of the cells cannot add up to zero, there is no tiling.
//!
//! The mutilated chessboard is the classic example. Weights of 1 and −1, laid out as a chessboard, make each half of a
//! domino gain 1 on a black cell and lose 1 on a white one. Without two white corners, the gains add up to 2.
//!
//! [`periodic`] looks for weights that repeat with a short period, over the integers or modulo a number, in time that
//! goes with the boundary. That covers parity, area and the usual colourings. [`relaxation`] looks for weights without any
//! period, which covers cuts.
//!
//! **Why it is right.** In a tiling each shared edge has one colour, whose weight one cell gains and the other loses. So
//! the gains add up to exactly zero. The weights are the proof.
//!
//! **Source.** Golomb, *Polyominoes* (1965), and for the algebra, Conway and Lagarias, *Tiling with polyominoes and
//! combinatorial group theory* (1990).
//!
//! | Files | Job |
//! | --- | --- |
//! | `decomposition` | The region as a few boxes of cells that are alike |
//! | `parts` | The connected pieces and rings, each of which must balance on its own |
//! | `equations` | The weights of one period on one part |
//! | `periodic` | Trying each period on each part |
//! | `relaxation` | Weights without a period |

mod decomposition;
mod equations;
mod parts;
mod periodic;
mod relaxation;
#[cfg(test)]
mod tests;

pub(crate) use periodic::PeriodicWeights;
pub(crate) use relaxation::Relaxation;
