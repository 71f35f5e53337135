//! `cargo bench -- FLAGS` is `wangbench compare FLAGS`, with every executable built in the bench profile.

use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::Command;

fn main() -> std::io::Result<()> {
    let (marks, flags): (Vec<OsString>, Vec<OsString>) =
        std::env::args_os().skip(1).partition(|flag| flag == "--bench");
    // `cargo test --all-targets` and nextest run this target too, but without `--bench`.
    if marks.is_empty() {
        return Ok(());
    }
    Err(Command::new(env!("CARGO_BIN_EXE_wangbench")).arg("compare").args(flags).exec())
}
