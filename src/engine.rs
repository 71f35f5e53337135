//! The one table of engines. A new engine is one more row of `ROWS`.

mod decision;
pub(crate) mod tuning;

use std::num::NonZeroUsize;

use crate::formula::Formula;
use crate::records::counterpart;
use crate::solver::{Options, optimized, reference};
use crate::wang::{self, Answer, Deadline, Problem};
pub use decision::Failure;
pub(crate) use decision::{Decision, FormulaAnswer, check_proof, checked, verified};
pub use tuning::Tuning;

/// A way to decide formulas or regions.
#[derive(Clone, Copy, Debug)]
pub struct Engine {
    /// The name in flags and records.
    pub name: &'static str,
    /// What it is, in one line.
    pub about: &'static str,
    /// Whether it decides the formula itself, and so takes no problem file.
    pub decides_formula: bool,
    /// Whether `compare` runs it when no engine is named.
    pub is_default: bool,
    /// Whether it heeds `--threads`.
    pub is_parallel: bool,
    /// Whether it is the optimized solver, which alone has methods, takes a seed and writes proofs.
    pub is_optimized: bool,
    /// For an engine that runs Kissat, the configuration as Kissat's own flags name it.
    pub kissat_configuration: Option<&'static str>,
    pub(crate) host: Host,
    pub(crate) code: Code,
}

/// The worker executable that holds an engine. They are separate so that no engine pays, in memory or
/// start-up time, for loading another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Host {
    Native,
    Sat,
    Z3,
}

#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "which variants occur depends on the cargo features")]
pub(crate) enum Code {
    /// Solves, and verifies the tiling.
    Region(fn(&Problem, &Options) -> Result<Decision, Failure>),
    /// Solves, and checks the assignment.
    Formula(fn(&Formula, Deadline) -> Result<FormulaAnswer, Failure>),
    /// It is linked into another executable.
    Elsewhere,
    /// It is not built, for want of this cargo feature.
    Needs(&'static str),
}

/// `code` if the cargo feature is on.
macro_rules! with_feature {
    ($feature:literal, $code:expr) => {
        cfg_select! {
            feature = $feature => $code,
            _ => Code::Needs($feature),
        }
    };
}

const DEFAULTS: Engine = Engine {
    name: "",
    about: "",
    decides_formula: false,
    is_default: true,
    is_parallel: false,
    is_optimized: false,
    kissat_configuration: None,
    host: Host::Native,
    code: Code::Elsewhere,
};

const ROWS: &[Engine] = &[
    Engine {
        name: "native-reference",
        about: "arc consistency and chronological backtracking",
        code: Code::Region(|problem @ Problem { tiles, region }, options| {
            let solution = reference::solve(tiles, region, options.deadline);
            verified(problem, Decision { statistics: None, ..solution.try_into()? })
        }),
        ..DEFAULTS
    },
    Engine {
        name: Engine::DEFAULT,
        about: "the fastest solver on one thread",
        is_optimized: true,
        code: Code::Region(|problem @ Problem { tiles, region }, options| {
            verified(problem, optimized::solve_with(tiles, region, options).try_into()?)
        }),
        ..DEFAULTS
    },
    Engine {
        name: "native-parallel",
        about: "the optimized solver on --threads",
        is_default: false,
        is_parallel: true,
        is_optimized: true,
        code: Code::Region(|Problem { tiles, region }, options| {
            let solution = optimized::solve_with(tiles, region, options);
            if let Answer::Sat(tiling) = &solution.answer {
                wang::verify_in_parallel(tiles, region, tiling, options.threads)?;
            }
            solution.try_into()
        }),
        ..DEFAULTS
    },
    Engine {
        name: "boolean-z3",
        about: "Z3 on the formula itself",
        decides_formula: true,
        host: Host::Z3,
        code: with_feature!(
            "z3",
            Code::Formula(|formula, deadline| {
                checked(formula, crate::oracle::z3::decide_formula(formula, deadline))
            })
        ),
        ..DEFAULTS
    },
    Engine {
        name: "wang-z3",
        about: "Z3 on the region, with Booleans",
        host: Host::Z3,
        code: with_feature!(
            "z3",
            Code::Region(|problem, options| {
                let answer = crate::oracle::z3::solve(&problem.tiles, &problem.region, options.deadline);
                verified(problem, answer.map_err(Failure::broken)?.into())
            })
        ),
        ..DEFAULTS
    },
    Engine {
        name: "wang-z3-int",
        about: "Z3 on the region, with an integer per edge",
        is_default: false,
        host: Host::Z3,
        code: with_feature!(
            "z3",
            Code::Region(|problem @ Problem { tiles, region }, options| {
                let answer = crate::oracle::z3::solve_with_integers(tiles, region, options.deadline);
                verified(problem, answer.map_err(Failure::broken)?.into())
            })
        ),
        ..DEFAULTS
    },
    Engine {
        name: "wang-kissat",
        about: "Kissat on the CNF of the region, in its plain configuration",
        is_default: false,
        kissat_configuration: Some("plain"),
        host: Host::Sat,
        code: with_feature!(
            "kissat",
            Code::Region(|problem, options| {
                let answer = crate::oracle::kissat::solve(&problem.tiles, &problem.region, options.deadline);
                verified(problem, answer.map_err(Failure::broken)?.into())
            })
        ),
        ..DEFAULTS
    },
    Engine {
        name: "wang-kissat-default",
        about: "the same, in Kissat's default configuration",
        is_default: false,
        kissat_configuration: Some("default"),
        host: Host::Sat,
        code: with_feature!(
            "kissat",
            Code::Region(|problem @ Problem { tiles, region }, options| {
                let answer = crate::oracle::kissat::solve_with_defaults(tiles, region, options.deadline);
                verified(problem, answer.map_err(Failure::broken)?.into())
            })
        ),
        ..DEFAULTS
    },
];

/// The table with the code of one host only, so that the linker leaves the rest out.
pub(crate) const fn linked_into(host: Host) -> [Engine; ROWS.len()] {
    let mut table = [DEFAULTS; ROWS.len()];
    let mut row = 0;
    while row < table.len() {
        table[row] = ROWS[row];
        if table[row].host as u8 != host as u8 && !matches!(table[row].code, Code::Needs(_)) {
            table[row].code = Code::Elsewhere;
        }
        row += 1;
    }
    table
}

/// Why a name gives no engine.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoSuchEngine {
    /// No engine has this name.
    #[error("there is no engine {0:?}; the built-in ones are {names}", names = Engine::names())]
    Unknown(String),
    /// It was left out of this build.
    #[error("this build has no {name}: build with `--features {feature}`")]
    NotBuilt {
        /// The engine.
        name: &'static str,
        /// The cargo feature that it needs.
        feature: &'static str,
    },
}

impl Engine {
    /// The engine that `solve` uses unless told otherwise.
    pub const DEFAULT: &str = "native-optimized";

    /// Every engine, also those that this build lacks.
    pub fn all() -> &'static [Self] {
        const { &linked_into(Host::Native) }
    }

    /// The engine with this name, or with the role of Tiling Foundry's engine of this name, if this build has it.
    pub fn named(name: &str) -> Result<&'static Self, NoSuchEngine> {
        Self::find(Self::all(), name)
    }

    pub(crate) fn find<'a>(table: &'a [Self], name: &str) -> Result<&'a Self, NoSuchEngine> {
        let engine = table.iter().find(|engine| engine.name == counterpart(name));
        let engine = engine.ok_or_else(|| NoSuchEngine::Unknown(name.to_owned()))?;
        match engine.missing_feature() {
            Some(feature) => Err(NoSuchEngine::NotBuilt { name: engine.name, feature }),
            None => Ok(engine),
        }
    }

    /// The cargo feature that this build lacks for the engine.
    pub fn missing_feature(&self) -> Option<&'static str> {
        if let Code::Needs(feature) = self.code { Some(feature) } else { None }
    }

    /// How many threads it gets if `asked` for so many, by default the CPUs that this process may use.
    pub(crate) fn threads(&self, asked: Option<NonZeroUsize>) -> NonZeroUsize {
        if self.is_parallel { asked.unwrap_or_else(available_threads) } else { NonZeroUsize::MIN }
    }

    fn names() -> String {
        Self::all().iter().map(|engine| engine.name).collect::<Vec<_>>().join(", ")
    }
}

/// The default of `--threads`: the CPUs that this process may use.
pub fn available_threads() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}
