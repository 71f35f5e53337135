//! What a run writes, as JSON Lines: one [`Environment`], a [`Sample`] per execution, a [`Certificate`] per
//! proof asked for, then a [`Summary`] per case, engine and scope. `docs/protocol.md` describes every field.
//! `None` means unknown.

mod certificate;
mod difference;
mod environment;
mod file;
mod foundry;
mod lineage;
mod order;
mod run;
mod sample;
mod summary;
mod witnesses;

pub use certificate::Certificate;
pub use difference::Difference;
pub use environment::{CaseInput, Environment, External, ExternalKind, Shard};
pub use file::{Cause, Record, RecordsError, parse, read};
pub use foundry::counterpart;
pub use lineage::Lineage;
pub(crate) use lineage::{ablated_engine, ablated_method};
pub(crate) use order::{distinct, gathered};
pub use run::Run;
pub(crate) use run::start_run;
pub use sample::{ProblemKind, Sample, Scope, Status, Verdict};
pub use summary::{Summary, median, summarize};
pub(crate) use witnesses::without_variant;
pub use witnesses::{Witnesses, cross_check};

/// The layout of records that this release writes, and the newest that it reads.
pub const SCHEMA_VERSION: u32 = 1;
