//! Whose code stands behind an engine. Two engines that share a solver share its faults, so neither
//! confirms an UNSAT of the other.
//!
//! This is worked out from the environment record, and so holds for records of any age. In doubt, two
//! engines count as related: that can only leave an answer marked as unconfirmed.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Environment, External, ExternalKind, counterpart};

const OPTIMIZED: &str = "native-optimized";
/// How the engines of `--ablate` are named, before the name of a method.
const ABLATED: &str = "native-optimized-without-";
const KISSAT: &str = "kissat";
const Z3: &str = "z3";

/// The solvers and programs that an engine's answers rest on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lineage(BTreeSet<String>);

impl Lineage {
    /// Whether the two have no solver and no program in common.
    pub fn is_independent_of(&self, other: &Self) -> bool {
        self.0.is_disjoint(&other.0)
    }
}

impl Environment {
    /// The lineage of one of this run's engines. Those of different runs can be compared.
    pub fn lineage(&self, engine: &str) -> Lineage {
        Lineage(match self.external.iter().find(|external| external.name == engine) {
            Some(external) => match wangbench_engine(external) {
                Some(engine) => [solver_behind(engine).to_owned()].into(),
                None => programs_of(external),
            },
            None => [solver_behind(engine).to_owned()].into(),
        })
    }
}

/// The name of the optimized solver without one method.
pub(crate) fn ablated_engine(method: impl std::fmt::Display) -> String {
    format!("{ABLATED}{method}")
}

/// The reverse of [`ablated_engine`].
pub(crate) fn ablated_method(engine: &str) -> Option<&str> {
    engine.strip_prefix(ABLATED)
}

/// For the built-in engines, ours and Tiling Foundry's.
fn solver_behind(engine: &str) -> &str {
    match engine {
        "native-parallel" => OPTIMIZED,
        _ if ablated_method(engine).is_some() => OPTIMIZED,
        "wang-kissat" | "wang-kissat-default" => KISSAT,
        "boolean-z3" | "wang-z3" | "wang-z3-int" | "python-boolean-z3" | "python-wang-z3" => Z3,
        "c-reference" | "c-optimized" => "tiling-foundry",
        other => other,
    }
}

/// The engine that a `--worker` runs, if it is a build of wangbench.
fn wangbench_engine(external: &External) -> Option<&str> {
    let words = &external.command;
    // A copy of the executable may have any name, but still needs its subcommand.
    let is_ours = |word: &String| word == "worker" || file_name(word).starts_with("wangbench");
    let named = words.windows(2).rfind(|pair| pair[0] == "--engine").map(|pair| pair[1].as_str());
    (external.kind == ExternalKind::Worker && words.iter().any(is_ours))
        .then(|| named.map_or(OPTIMIZED, counterpart))
}

/// Names relate two versions of a program, and hashes relate two names for it.
fn programs_of(external: &External) -> BTreeSet<String> {
    let scripts = &external.argument_sha256;
    let mut marks: BTreeSet<String> = scripts.values().cloned().collect();
    // Two scripts are not related by their interpreter.
    let interpreters = usize::from(!scripts.is_empty());
    if interpreters == 0 {
        marks.insert(external.executable_sha256.clone());
    }
    for (position, word) in external.command.iter().enumerate() {
        let name = file_name(word).to_lowercase();
        // Any plain word may be the program that a wrapper such as `env` or `nice` starts.
        let may_be_program = name.starts_with(char::is_alphabetic) && !word.contains('=');
        match [KISSAT, Z3].into_iter().find(|solver| name.starts_with(solver)) {
            Some(solver) => marks.extend([solver.to_owned()]),
            None if may_be_program && position >= interpreters => marks.extend([name]),
            None => {}
        }
    }
    marks
}

fn file_name(word: &str) -> &str {
    Path::new(word).file_name().and_then(|name| name.to_str()).unwrap_or(word)
}
