//! The worker for the Z3 engines, and the only executable that loads Z3.

fn main() -> std::process::ExitCode {
    wangbench::harness::worker::z3()
}
