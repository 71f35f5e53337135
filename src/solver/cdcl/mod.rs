//! Conflict-driven clause learning (CDCL) on table constraints. Every method that searches with learning uses this.
//!
//! The problem is a [`Network`]. A *variable* is usually an edge between two cells, and its values are colours. A
//! *node* is usually a cell: a table constraint on its four edges, with one *tuple* for each tile. Other methods make
//! nodes of blocks or gates, and variables of whole wires. This module knows nothing of tiles or regions.
//!
//! The search is that of a SAT solver (Marques-Silva and Sakallah, 1999), with two differences.
//!
//! - **A literal is a set of values.** "Edge 7 is red or green" is one literal. It fails once both colours have
//!   been removed. An entry of the trail, an *event*, is likewise the removal of several values from one variable.
//! - **Tables are not turned into clauses.** *Revising* a node removes the values that none of its remaining tuples
//!   has, which keeps the network arc consistent. The node gives the reason for a removal only if conflict analysis
//!   asks for it (lazy explanation, as in Gent, Miguel and Moore, 2010).
//!
//! For example, let a cell's tiles be red to the north only if they are blue to the east. When its east edge loses
//! blue, the revision takes red from its north edge. If a conflict then rests on the loss of red, analysis replaces
//! that loss by the loss of blue, as resolution with the clause "north is not red, or east is blue" would.
//!
//! | Files | Job |
//! | --- | --- |
//! | `network`, `table`, `dense`, `sparse` | The problem, and the two ways to store a table |
//! | `values`, `large_set`, `variable` | Sets of values, and what is kept of a variable |
//! | `search`, `setup`, `searcher` | The main loop, how it is made, and its interface |
//! | `propagate`, `agenda`, `clauses` | The trail, and propagation of tables and learned clauses |
//! | `analyze`, `explain`, `minimize`, `lift` | Learning a clause, and going back |
//! | `decide`, `order`, `strategy`, `restart` | Choosing variables and values, and restarting |
//! | `enumerate`, `export`, `invariants` | Listing all solutions; clauses for proofs and other threads; self-checks |

mod agenda;
mod analyze;
mod clauses;
mod decide;
mod dense;
mod enumerate;
mod explain;
mod export;
mod invariants;
mod large_set;
mod lift;
mod minimize;
mod network;
mod order;
mod propagate;
mod restart;
mod search;
mod searcher;
mod setup;
mod sparse;
mod strategy;
mod table;
mod values;
mod variable;

pub use agenda::Agenda;
pub use export::{LearnedClause, Tracer};
pub use network::{Consistent, NO_NODE, NO_TABLE, Network, NodeId, Var};
pub use searcher::{NO_TUPLE, Searcher, Solution};
pub use strategy::{Preference, RestartPolicy, Sequence, Strategy};
pub use table::{Quad, Relation, TableLimits, Tables, words_for};
pub use values::{Value, bits, has_member, members};
