//! Tiling a small piece, and repeating it. Answers SAT only.
//!
//! **The idea.** Most tile sets that tile at all also tile periodically, and a small torus is far easier to search than
//! a large region. [`tori`] tries the periods from the smallest up, with the region's conditions laid on top of each
//! other. For example, T-tetrominoes tile a bordered 4 × 4 square, and copies of it fill 2,000 × 2,000 cells as fast as
//! memory can be written.
//!
//! Scattered conditions seldom repeat. So [`repair`] repeats a torus that meets only the conditions that run along
//! the region, and then searches a small window round each of the others that it breaks. And where a period does not
//! divide the sides of a bordered rectangle, [`guillotine`] puts it together from rectangles of several sizes.
//!
//! **Why it is right.** Opposite sides of a torus match, so its copies fit each other. A repaired window fits the
//! tiles around it, and changes nothing outside.
//!
//! **Source.** Periodic tilings go back to Wang (1961). For rectangles made of smaller ones, see Klarner and Göbel,
//! *Packing boxes with congruent figures* (1969).

mod guillotine;
mod repair;
mod tori;

pub(crate) use guillotine::Guillotine;
pub(crate) use repair::RepairedTorus;
pub(crate) use tori::Tori;
