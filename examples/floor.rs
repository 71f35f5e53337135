//! What no solver can avoid on a satisfiable formula: filling a tiling's fresh memory, and verifying.
//!
//! ```sh
//! cargo run --release --example floor -- corpus/formulas/planted_48.cm13
//! ```

use std::error::Error;
use std::hint::black_box;
use std::path::PathBuf;
use std::time::Instant;

use wangbench::input::read_problem;
use wangbench::solver::optimized;
use wangbench::wang::{Answer, Deadline, Problem, Tiling, verify};

fn main() -> Result<(), Box<dyn Error>> {
    let file = PathBuf::from(std::env::args_os().nth(1).ok_or("name a formula or problem file")?);
    let Problem { tiles, region } = read_problem(&file)?;
    let per_cell = |start: Instant| start.elapsed().as_nanos() as f64 / region.positions() as f64;

    let start = Instant::now();
    let filled = black_box(Tiling::empty(region.width(), region.height()));
    let filling = per_cell(start);
    drop(filled);

    let start = Instant::now();
    let Answer::Sat(tiling) = optimized::solve(&tiles, &region, Deadline::NEVER).answer else {
        return Err("there is no tiling to verify".into());
    };
    let solving = per_cell(start);

    let start = Instant::now();
    verify(&tiles, &region, &tiling)?;
    let verifying = per_cell(start);
    println!("ns per cell: fill {filling:.3}, solve {solving:.3}, verify {verifying:.3}");
    Ok(())
}
