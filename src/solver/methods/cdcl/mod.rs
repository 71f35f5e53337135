//! Conflict-driven clause learning on the whole region. Answers SAT or UNSAT.
//!
//! **The idea.** Each edge is a variable over colours, each cell is a table of its tiles, and
//! [the search](crate::solver::cdcl) does the rest. It is the one method that always answers, given time and memory.
//!
//! On tilings, the time to a solution depends enormously on where the search begins and which tiles it prefers. For
//! example, dominoes fill an Aztec diamond without a conflict if they are laid row by row and all point the same way
//! where they can, while most other orders run into dead ends that lie far from their cause. So the search runs in two
//! configurations: [`restarts`] tries many strategies briefly, and [`long_run`] keeps one, and all that it has learned.
//!
//! **Why it is right.** Every learned clause follows from the tables by propagation, which is just what the `clause`
//! rule of a proof checks.
//!
//! **Source.** Marques-Silva and Sakallah, *GRASP* (1999). For the short runs, Gomes, Selman and Kautz, *Boosting
//! combinatorial search through randomization* (1998).

mod long_run;
mod restarts;
mod translation;

pub(crate) use long_run::LongRun;
pub(crate) use restarts::Restarts;
