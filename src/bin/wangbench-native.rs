//! The worker for the native engines.

fn main() -> std::process::ExitCode {
    wangbench::harness::worker::native()
}
