//! Tables, statistics and plots from benchmark records.
//!
//! ```no_run
//! use wangbench::report::{Campaign, Options, Report};
//! let campaign = Campaign::read(&["shard-1.jsonl", "shard-2.jsonl"])?;
//! print!("{}", Report::new(&campaign, &Options::default())?.tables().markdown());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod ablation;
mod campaign;
mod comparison;
mod diff;
mod document;
mod group;
mod interval;
mod losses;
mod page;
mod plot;
mod quantity;
mod results;
mod setup;
mod spreadsheet;
mod summary;
mod trust;
mod variants;

pub use crate::picture::{Picture, PictureError, Window};
pub use campaign::Campaign;
pub use comparison::{NotInRecords, Options, Report};
pub use diff::diff;
pub use document::Document;
pub use group::Clock;
pub use interval::{Interval, LEAST_LEVEL};
pub use plot::Plot;

use crate::records::Run;

/// The tables with which a run ends, as plain text.
pub fn text_table(mut run: Run) -> String {
    // From where one shard stands, the others are not missing.
    run.environment.shard = None;
    let campaign = Campaign::merge(vec![("this run".into(), run)]);
    Report::new(&campaign, &Options::default()).expect("the default options name nothing").tables().text()
}
