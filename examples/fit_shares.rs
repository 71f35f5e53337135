//! Fits the methods' shares of the work on one folder of problems, and checks them on another.
//!
//!     python3 scripts/draw-problems.py target/release/wangbench 1 fit
//!     python3 scripts/draw-problems.py target/release/wangbench 2 fit
//!     python3 scripts/draw-problems.py target/release/wangbench 3 check
//!     MALLOC_MMAP_THRESHOLD_=131072 cargo run --release --features fitting --example fit_shares -- fit check
//!
//! Each configuration of each method is run alone on each problem, and its turns are recorded. The scheduler is then
//! replayed on those records while one number after another is changed, for as long as that helps. The numbers that it
//! prints go into `src/solver/portfolio/registry.rs` and `src/solver/tuning.rs`. The setting of the allocator makes large
//! blocks come from the system each time, as they do in a fresh process.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use wangbench::input::read_problem;
use wangbench::solver::fitting::{Recording, record};
use wangbench::solver::optimized::solve_with;
use wangbench::solver::{Options, Settings, Tunable};

/// A problem that the shipped shares do not solve within this work is left out.
const MOST_TICKS: u64 = 1_000_000_000;
/// A replay ends at this many times the time of the best configuration, and at no less than this many nanoseconds more.
const MOST_SLOWDOWN: f64 = 100.0;
const MOST_DELAY: f64 = 1e7;
/// A slowdown counts by its logarithm, and by this much of the square of that, so that no problem is given up for many.
const WEIGHT_OF_OUTLIERS: f64 = 0.4;
/// A number is changed only if that gains this much, so that the few problems that depend on it are not fitted too well.
const LEAST_GAIN: f64 = 5e-4;
/// A half-life this long is meant never to pass, and is left alone.
const NO_DECAY: f64 = 1e12;
/// No share falls below this, and no factor on a share below that. A method that is seldom needed on these problems may
/// be the only one that answers a longer problem.
const LEAST_SHARE: f64 = 1.5;
const LEAST_FACTOR: f64 = 0.007;
/// The regions of formulas are few among the problems, and are what the benchmark is for.
const WEIGHT_OF_FORMULAS: f64 = 6.0;
const FACTORS: [f64; 4] = [0.25, 0.6, 1.6, 4.0];

struct Case {
    name: String,
    recording: Recording,
    /// The configuration that is fastest alone, and its nanoseconds.
    best: (String, f64),
    is_formula: bool,
}

impl Case {
    /// How many times as long the portfolio takes as the best configuration, and the answering one's share of that time.
    fn slowdown(&self, settings: &Settings) -> (f64, f64) {
        let replayed = self.recording.replay(settings, MOST_SLOWDOWN * self.best.1 + MOST_DELAY);
        (replayed.nanoseconds / self.best.1, replayed.useful_share)
    }
}

fn cpu_nanoseconds() -> f64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a `timespec` that outlives the call.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
    time.tv_sec as f64 * 1e9 + time.tv_nsec as f64
}

fn record_folder(folder: &Path) -> Result<Vec<Case>, Box<dyn Error>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<PathBuf>>>()?;
    paths.sort();
    let mut cases = Vec::new();
    for path in paths {
        let (problem, options) =
            (read_problem(&path)?, Options { work: Some(MOST_TICKS), ..Options::default() });
        let solution = solve_with(&problem.tiles, &problem.region, &options);
        // No configuration needs to be followed for much longer than the method that answers now.
        let Some(method) = solution.statistics.answered_by else { continue };
        let (own, total) = (solution.statistics.of(method).ticks, solution.statistics.total().ticks);
        let recording = record(&problem, 300_000 + own + total / 4, &cpu_nanoseconds);
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let is_formula = path.extension().is_some_and(|extension| extension == "cm13");
        cases.extend(recording.best().map(|best| Case { name, recording, best, is_formula }));
    }
    Ok(cases)
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// A problem counts once more for each factor of ten by which it takes over a millisecond, since users wait for those.
fn loss(cases: &[Case], settings: &Settings) -> f64 {
    mean(cases.iter().map(|case| {
        let (log, importance) = (case.slowdown(settings).0.ln(), 1.0 + (case.best.1 / 1e6).log10().max(0.0));
        let weight = if case.is_formula { WEIGHT_OF_FORMULAS } else { 1.0 };
        weight * importance * (log + WEIGHT_OF_OUTLIERS * log * log)
    }))
}

fn is_fitted(option: &Tunable, names: &[String]) -> bool {
    let is_of_schedule = option.name.starts_with("schedule-") && !option.is_integer;
    let is_of_share = ["-share", "-half-life", "-half-life-per-cell", "-on-course"].iter().any(|end| {
        option.name.strip_suffix(end).is_some_and(|owner| names.contains(&format!("{owner}-share")))
    });
    (is_of_schedule || is_of_share) && option.default < NO_DECAY
}

fn least_value(option: &Tunable) -> f64 {
    match option.name.as_str() {
        name if name.starts_with("schedule-") => LEAST_FACTOR,
        name if name.ends_with("-share") || name.ends_with("-on-course") => LEAST_SHARE,
        _ => 0.0,
    }
}

/// Coordinate descent from the shipped numbers. Returns the settings, and each option with its value.
fn fit(cases: &[Case]) -> Result<(Settings, Vec<Tunable>), Box<dyn Error>> {
    let mut options = Settings::options();
    let names: Vec<String> = options.iter().map(|option| option.name.clone()).collect();
    options.retain(|option| is_fitted(option, &names));
    let (mut settings, mut has_improved) = (Settings::DEFAULT, true);
    let mut least = loss(cases, &settings);
    while std::mem::take(&mut has_improved) {
        for option in &mut options {
            // No factor could move a number from 0, or from where it hardly matters.
            let jumps = if option.name.contains("half-life") { &[1e2, 1e4, 1e7, 1e9][..] } else { &[] };
            for value in FACTORS.map(|factor| factor * option.default).iter().chain(jumps) {
                let (mut changed, text) = (settings, format!("{:.1e}", value.max(least_value(option))));
                if changed.set(&option.name, &text).is_ok()
                    && let changed_loss = loss(cases, &changed)
                    && changed_loss < least - LEAST_GAIN
                {
                    (settings, least, option.default, has_improved) =
                        (changed, changed_loss, text.parse()?, true);
                }
            }
        }
    }
    Ok((settings, options))
}

fn report(title: &str, cases: &[Case], settings: &Settings) {
    let mut rows: Vec<_> = cases.iter().map(|case| (case.slowdown(settings), case)).collect();
    let slowdown = mean(rows.iter().map(|((slowdown, _), _)| slowdown.ln())).exp();
    let useful = mean(rows.iter().map(|((_, share), _)| share.max(1e-3).ln())).exp();
    println!("{title}: {} problems take {slowdown:.2}× as long as the best method alone.", rows.len());
    println!("The method that answers has {:.0}% of the time. The worst:", 100.0 * useful);
    rows.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
    for ((slowdown, _), Case { name, best: (method, nanoseconds), .. }) in rows.iter().take(8) {
        println!("  {slowdown:6.1}× on {name}, which takes {method} {:.3} ms", nanoseconds / 1e6);
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folders: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [fitting, checking] = &folders[..] else {
        return Err("usage: fit_shares FOLDER_TO_FIT FOLDER_TO_CHECK".into());
    };
    let (fitting, checking) = (record_folder(fitting)?, record_folder(checking)?);
    let (fitted, options) = fit(&fitting)?;
    for option in options {
        println!("{}={}", option.name, option.default);
    }
    report("Shipped, on the first folder", &fitting, &Settings::DEFAULT);
    report("Fitted, on the first folder", &fitting, &fitted);
    report("Shipped, on the second folder", &checking, &Settings::DEFAULT);
    report("Fitted, on the second folder", &checking, &fitted);
    Ok(())
}
