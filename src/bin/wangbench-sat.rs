//! The worker for Kissat, and for DIMACS and FlatZinc solvers.

fn main() -> std::process::ExitCode {
    wangbench::harness::worker::sat()
}
