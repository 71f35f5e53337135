//! Measures the longest time that each method and operation works without looking at its deadline.
//!
//!     cargo run --release --no-default-features --example deadline_gaps -- [SECONDS [FILTER]]
//!
//! Each configuration of each method runs alone on each problem, until it ends or has had `SECONDS` of CPU time. So do the
//! whole solver, listing, counting and classifying. A gap is CPU time, so other processes hardly disturb it. The times
//! before the first look and after the last are gaps too. Only the runs whose name contains `FILTER` are made. With
//! `RUST_BACKTRACE=1`, it shows the looks before and after each gap that is too long.

use std::backtrace::{Backtrace, BacktraceStatus};
use std::error::Error;
use std::sync::{Arc, Mutex};

use wangbench::families::Recipe;
use wangbench::solver::optimized::{Solver, solve_with};
use wangbench::solver::{Observer, Options, Settings};
use wangbench::wang::Problem;

/// Longer gaps are listed one by one.
const LONG_GAP: f64 = 0.1;
const MEMORY_LIMIT: u64 = 4 << 30;

const MILLION_CELLS: [&str; 10] = [
    "free:jeandel-rao 1000",
    "free:kari 1000",
    "torus:kari 1001",
    "pack:L3 1000x1002",
    "pack:domino 4x250000",
    "holed:domino,50000 1000",
    "sparse-pins:1000 1000",
    "pinned:cohen,300000 1000",
    "network:300 10000x100",
    "bottleneck:20,21 1000",
];
const MANY_TILES: [&str; 4] = [
    "random-set:16384,180 300",
    "random-torus:16384,128 30",
    "many-colors:16384 100",
    "planted-tiles:120,1984 100",
];

fn cpu_seconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a `timespec` that outlives the call.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

/// Notes the time of each look, and stops the work at `end`.
struct Stopwatch {
    end: f64,
    looks: Mutex<Looks>,
}

struct Looks {
    last: f64,
    last_place: Backtrace,
    longest_gap: f64,
}

impl Observer for Stopwatch {
    fn wants_to_stop(&self) -> bool {
        let mut looks = self.looks.lock().expect("no look panics");
        let (gap, place) = (cpu_seconds() - looks.last, Backtrace::capture());
        if gap > LONG_GAP && place.status() == BacktraceStatus::Captured {
            eprintln!("{gap:.3} s from\n{}to\n{place}", looks.last_place);
        }
        *looks = Looks { last: cpu_seconds(), last_place: place, longest_gap: looks.longest_gap.max(gap) };
        looks.last > self.end
    }
}

/// The longest gap of one run. What the run returns is dropped after the measurement.
fn longest_gap(name: &str, Problem { tiles, region }: &Problem, seconds: f64) -> Result<f64, Box<dyn Error>> {
    let mut options = Options { memory_limit: Some(MEMORY_LIMIT), ..Options::default() };
    if configurations().any(|own| own == name) {
        for other in configurations().filter(|other| other != name) {
            options.settings.set(&format!("{other}-share"), "0")?;
        }
    }
    let looks = Looks { last: cpu_seconds(), last_place: Backtrace::disabled(), longest_gap: 0.0 };
    let stopwatch = Arc::new(Stopwatch { end: looks.last + seconds, looks: Mutex::new(looks) });
    options.observer = Some(stopwatch.clone());
    let _result: Box<dyn std::any::Any> = match name {
        "list" => Box::new(Solver::new(tiles).tilings_with(region, &options).take(3).count()),
        "count" => Box::new(wangbench::count::count_with(tiles, region, None, &options, |_| {})),
        "classify" => Box::new(wangbench::plane::classify(tiles, &options)),
        "solve-seeded" => Box::new(solve_with(tiles, region, &Options { seed: Some(1), ..options })),
        _ => Box::new(solve_with(tiles, region, &options)),
    };
    stopwatch.wants_to_stop();
    Ok(stopwatch.looks.lock().expect("no look panics").longest_gap)
}

fn configurations() -> impl Iterator<Item = String> {
    Settings::options()
        .into_iter()
        .filter_map(|option| Some(option.name.strip_suffix("-half-life-per-cell")?.to_owned()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let seconds: f64 = arguments.next().map_or(Ok(2.0), |text| text.parse())?;
    let filter = arguments.next().unwrap_or_default();
    let operations = ["solve", "solve-seeded", "list", "count", "classify"].map(String::from);
    let mut rows: Vec<(String, [f64; 2])> =
        configurations().chain(operations).map(|name| (name, [0.0; 2])).collect();
    for (column, recipes) in [&MILLION_CELLS[..], &MANY_TILES].into_iter().enumerate() {
        for recipe in recipes {
            let problem = format!("{recipe} 1").parse::<Recipe>()?.problem()?;
            for (name, gaps) in
                rows.iter_mut().filter(|(name, _)| format!("{name} on {recipe}").contains(&filter))
            {
                let gap = longest_gap(name, &problem, seconds)?;
                if gap > LONG_GAP {
                    eprintln!("{gap:.3} s in {name} on {recipe}");
                }
                gaps[column] = gaps[column].max(gap);
            }
        }
    }
    println!("{:<22}{:>12}{:>14}", "longest gap in ms", "10⁶ cells", "16,384 tiles");
    for (name, [cells, tiles]) in rows.iter().filter(|(_, gaps)| *gaps != [0.0; 2]) {
        println!("{name:<22}{:>12.0}{:>14.0}", 1e3 * cells, 1e3 * tiles);
    }
    Ok(())
}
