//! The comparison runner, as a user runs it. Fake workers are shell scripts.

#[path = "../common/mod.rs"]
mod common;

mod bench;
mod certify;
mod cleanup;
mod dimacs;
mod engines;
mod flags;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod host_faults;
mod long_runs;
mod methods;
mod peers;
mod records;
mod solve;
mod statuses;
