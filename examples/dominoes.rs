//! Which pairs of tiles, side by side or one above the other, extend by r cells on every side?
//!
//! ```sh
//! cargo run --release --example dominoes -- jeandel-rao 3
//! ```

use std::error::Error;
use std::time::Instant;

use wangbench::solver::optimized::Solver;
use wangbench::wang::{Answer, Region, TileId, builtin, verify};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let tiles = builtin::tile_set(arguments.next().as_deref().unwrap_or("jeandel-rao"))?;
    let margin: u32 = arguments.next().map_or(Ok(3), |margin| margin.parse::<u16>())?.into();

    // The tables are built once, and serve every question.
    let solver = Solver::new(&tiles);
    let numbers = 0..tiles.len() as TileId;
    let start = Instant::now();
    for (name, dx, dy) in [("side by side", 1, 0), ("one above the other", 0, 1)] {
        let mut extending = Vec::new();
        for (first, second) in
            numbers.clone().flat_map(|first| numbers.clone().map(move |second| (first, second)))
        {
            let region = Region::builder(2 * margin + 1 + dx, 2 * margin + 1 + dy)
                .pin(margin, margin, [first])
                .pin(margin + dx, margin + dy, [second])
                .build()?;
            if let Answer::Sat(tiling) = solver.solve(&region).answer {
                verify(&tiles, &region, &tiling)?;
                extending.push((first, second));
            }
        }
        println!("{} pairs {name} extend by {margin}: {extending:?}", extending.len());
    }
    let problems = 2 * tiles.len().pow(2) as u32;
    eprintln!("{problems} problems, {:.1?} each", start.elapsed() / problems);
    Ok(())
}
