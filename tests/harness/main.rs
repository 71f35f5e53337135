//! The comparison runner, as a user runs it. Fake workers are shell scripts.

mod bench;
mod cleanup;
mod engines;
mod flags;
mod long_runs;
mod records;
mod statuses;
