//! Everything that takes a budget of memory, behind one interface.

use std::fmt::Display;
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::time::Duration;

use wangbench::check::proof::{Limits, check, check_with};
use wangbench::count::{count_by, count_each_height, count_formula_with, count_with};
use wangbench::families::Recipe;
use wangbench::formula::{self, Family};
use wangbench::plane::{Class, classify, patterns};
use wangbench::proof::core_with;
use wangbench::reduction::Reduction;
use wangbench::sample::{SampleError, sample, sample_by_sweeps};
use wangbench::solver::optimized::{Solver, solve_with};
use wangbench::solver::{Memory, Options, Reason, Settings};
use wangbench::wang::{Answer, Problem, Tiling, verify};

/// Checks a result, and sums it up in words that do not depend on how it was found. This is not part of the job.
pub type Summary = Box<dyn FnOnce() -> String>;
/// A result, or the message of a refusal.
pub type Ending = Result<Summary, String>;

pub struct Job {
    pub name: String,
    /// The bytes that it may hold without a claim, beyond those that any job may.
    pub further_slack: i64,
    options: Options,
    work: Box<dyn Fn(&Options) -> Ending>,
}

impl Job {
    fn new(name: String, work: impl Fn(&Options) -> Ending + 'static) -> Self {
        Self { name, further_slack: 0, options: Options::default(), work: Box::new(work) }
    }

    /// The same job with a limit on its counted work.
    pub fn limited(mut self, work: u64) -> Self {
        self.options.work = Some(work);
        self
    }

    pub fn seeded(mut self) -> Self {
        (self.options.seed, self.name) = (Some(1), self.name + " with a seed");
        self
    }

    pub fn run(&self, memory: &Memory) -> Ending {
        (self.work)(&Options { shared_memory: Some(memory.clone()), ..self.options.clone() })
    }
}

fn ending<T: 'static>(
    result: Result<T, impl Display>,
    summary: impl FnOnce(T) -> String + 'static,
) -> Ending {
    result.map(|value| Box::new(|| summary(value)) as Summary).map_err(|error| error.to_string())
}

/// The problem of a family and a size, or the region of a family of formulas with so many variables.
fn made(recipe: &str) -> &'static Problem {
    let (family, size) = recipe.split_once(' ').unwrap();
    Box::leak(Box::new(match Family::named(family) {
        Some(family) => {
            Reduction::new(&formula::generate(family, size.parse().unwrap(), 1).unwrap()).unwrap().problem
        }
        None => format!("{recipe} 1").parse::<Recipe>().unwrap().problem().unwrap(),
    }))
}

/// The name of every configuration of every method.
pub fn configurations() -> Vec<String> {
    let names = Settings::options().into_iter();
    names.filter_map(|option| Some(option.name.strip_suffix("-half-life-per-cell")?.to_owned())).collect()
}

/// A solve with a proof, by one configuration or by `"all"`.
pub fn solving(configuration: &str, recipe: &str) -> Job {
    let Problem { tiles, region } = made(recipe);
    let mut job = Job::new(format!("solve {recipe} by {configuration}"), move |options| {
        let solution = solve_with(tiles, region, options);
        ending(solution.reason.map_or(Ok(solution), Err), move |solution| match solution.answer {
            Answer::Sat(tiling) => verify(tiles, region, &tiling).map(|()| "tiled".into()).unwrap(),
            _ => check(tiles, region, solution.proof.unwrap().as_bytes()).map(|()| "refuted".into()).unwrap(),
        })
    });
    job.options.proof = true;
    for other in configurations().iter().filter(|&other| configuration != "all" && other != configuration) {
        job.options.settings.set(&format!("{other}-share"), "0").unwrap();
    }
    job
}

pub fn listing(recipe: &str, most: usize) -> Job {
    let Problem { tiles, region } = made(recipe);
    Job::new(format!("list {recipe}"), move |options| {
        let mut tilings = Solver::new_in(tiles, &options.memory()).tilings_with(region, options);
        let count = tilings.by_ref().take(most).map(|tiling| verify(tiles, region, &tiling).unwrap()).count();
        ending(tilings.reason().map_or(Ok(count), Err), |count| count.to_string())
    })
}

/// Counting in each of its forms, and sampling.
pub fn counting(recipe: &str) -> Vec<Job> {
    let (Problem { tiles, region }, name) = (made(recipe), |what: &str| format!("{what} {recipe}"));
    let visit = move |tiling: &Tiling| verify(tiles, region, tiling).map(ControlFlow::Continue).unwrap();
    let mut jobs = vec![
        Job::new(name("count"), move |options| {
            ending(count_with(tiles, region, None, options, |_| {}), |count| count.to_string())
        }),
        Job::new(name("count by a tile"), move |options| {
            ending(count_by(tiles, region, &[0], options, |_| {}), |counts| format!("{counts:?}"))
        }),
        Job::new(name("sample"), move |options| {
            ending(sample(tiles, region, 2, options, |_| {}, visit), |()| "drawn".into())
        }),
        Job::new(name("sample by sweeps"), move |options| {
            let drawn = sample_by_sweeps(tiles, region, (1, NonZeroU64::MIN), options, |_| {}, visit);
            ending(drawn, |()| "drawn".into())
        }),
    ];
    if region.pins().is_empty() && region.holes().is_empty() && !region.wrap().y {
        jobs.push(Job::new(name("count each height"), move |options| {
            ending(count_each_height(tiles, region, options, |_| {}), |counts| format!("{counts:?}"))
        }));
    }
    jobs
}

pub fn counting_formula(variables: usize) -> Job {
    let formula = formula::generate(Family::Planted, variables, 1).unwrap();
    Job::new(format!("count a formula of {variables} variables"), move |options| {
        ending(count_formula_with(&formula, None, options), |count| count.to_string())
    })
}

pub fn classifying(recipe: &str) -> Job {
    let tiles = &made(recipe).tiles;
    Job::new(format!("classify {recipe}"), move |options| {
        let class = match classify(tiles, options).unwrap() {
            Class::Periodic { torus } => Ok(("periodic", Some(torus), None)),
            Class::Finite { square, proof } => Ok(("finite", square, Some(proof))),
            Class::Unknown { .. } if options.memory().has_refused() => Err("no memory"),
            Class::Unknown { square } => Ok(("unknown", square, None)),
        };
        ending(class, |(name, ..)| name.into())
    })
}

/// The patterns of the recipe's size that can be surrounded by one more cell.
pub fn listing_patterns(recipe: &str) -> Job {
    let Problem { tiles, region } = made(recipe);
    Job::new(format!("patterns {recipe}"), move |options| {
        let mut patterns = patterns(tiles, region.width(), region.height(), 1, options).unwrap();
        ending(patterns.try_fold(0, |count, pattern| pattern.map(|_| count + 1)), |count| count.to_string())
    })
}

/// Checking the proof of one configuration, and finding its core.
pub fn checking(configuration: &str, recipe: &str) -> [Job; 2] {
    let Problem { tiles, region } = made(recipe);
    let proof = solve_with(tiles, region, &solving(configuration, recipe).options).proof.expect(recipe);
    let proof: &[u8] = proof.as_bytes().to_vec().leak();
    [
        Job::new(format!("check {recipe} by {configuration}"), move |options| {
            ending(check_with(tiles, region, proof, &Limits::new(options.memory())), |()| "valid".into())
        }),
        Job::new(format!("core {recipe} by {configuration}"), move |options| {
            ending(core_with(tiles, region, proof, options, Duration::ZERO), move |core| {
                check(tiles, &core.region, &core.proof[..]).map(|()| "valid".into()).unwrap()
            })
        }),
    ]
}

/// Generating a problem, and reading its file.
pub fn making(recipe: &str) -> [Job; 2] {
    /// A set has at most 16,384 tiles, so numbering its colours fits the memory that is kept in reserve.
    const BYTES_PER_NEW_TILE: i64 = 160;
    let (expected, parsed) = (made(recipe), format!("{recipe} 1").parse::<Recipe>().unwrap());
    let text = String::from_utf8(parsed.to_file().unwrap()).unwrap();
    let summary = move |problem: Problem| {
        assert_eq!(problem.tiles.tiles().len(), expected.tiles.tiles().len());
        format!("{} cells, {} pins", problem.region.active_cells(), problem.region.pins().len())
    };
    [
        Job::new(format!("generate {recipe}"), move |options| {
            ending(parsed.problem_in(&options.memory()), summary)
        }),
        Job::new(format!("read {recipe}"), move |options| {
            ending(Problem::from_json_in(&text, &options.memory()), summary)
        }),
    ]
    .map(|job| Job { further_slack: BYTES_PER_NEW_TILE * expected.tiles.len() as i64, ..job })
}

pub fn reading_tiling(recipe: &str) -> Job {
    let (Problem { tiles, region }, mut text) = (made(recipe), Vec::new());
    let Answer::Sat(tiling) = Solver::new(tiles).solve(region).answer else { panic!("{recipe}") };
    tiling.write_json(&mut text).unwrap();
    Job::new(format!("read a tiling of {recipe}"), move |options| {
        ending(Tiling::read_json_in(&text[..], &options.memory()), move |tiling| {
            verify(tiles, region, &tiling).map(|()| "valid".into()).unwrap()
        })
    })
}

/// Whether a message says that there is no result, for another cause than memory.
pub fn is_without_fault(message: &str) -> bool {
    let causes = [Reason::Work.to_string(), Reason::NoMethod.to_string(), SampleError::NoTiling.to_string()];
    causes.iter().any(|cause| message.contains(cause))
}

/// For each configuration, a small and a larger problem that it answers.
pub fn suited_to(configuration: &str) -> [&'static str; 2] {
    match configuration {
        "backtracking" => ["pinned:jeandel-rao,3 6", "pack:domino 30"],
        "sweep" => ["refuted 6", "planted 24"],
        "windows" => ["free:jeandel-vanier-7 40", "free:jeandel-vanier-7 300"],
        "coloring-periodic" => ["mutilated 6", "pack:T4 50"],
        "coloring-relaxation" => ["bottleneck:1,3 6", "bottleneck:3,8 16"],
        "transfer" => ["pack:L3 4x7", "pack:L3 4x3000"],
        "periodic-tori" => ["free:cohen 20", "free:cohen 400"],
        "periodic-repair" => ["sparse-pins:2 12", "sparse-pins:20 300"],
        "periodic-guillotine" => ["pack:L3 12", "pack:L3 300"],
        "augmenting" => ["holed:domino,2 10", "holed:domino,40 100"],
        "balanced" => ["free:kari 10", "free:kari 10000x4"],
        "supertiles-fusion" => ["free:ammann 20", "free:ammann 400"],
        "supertiles-growth" => ["free:cohen 50", "free:ammann 120"],
        "blocks" => ["torus:jeandel-rao 4", "torus:jeandel-rao 8"],
        "elimination" => ["network:3 40x10", "network:20 200x20"],
        "bit-parallel" => ["prime 8x4", "prime 22x11"],
        lns if lns.starts_with("lns") => ["sparse-pins:1 50", "sparse-pins:20 70"],
        cdcl if cdcl.starts_with("cdcl") => ["torus:kari 4", "free:jeandel-rao 25"],
        other => panic!("add problems that {other} answers"),
    }
}
