//! The worker for Kissat and for DIMACS solvers.

fn main() -> std::process::ExitCode {
    wangbench::harness::worker::sat()
}
