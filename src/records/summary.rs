//! Summaries, which are always recomputed from samples.

use serde::{Deserialize, Serialize};

use super::{ProblemKind, SCHEMA_VERSION, Sample, Scope, Status, Verdict, Witnesses, cross_check, gathered};

/// All samples of one case, engine and scope. Times and memory are over the completed ones.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// The layout of the record.
    pub schema_version: u32,
    /// The version of the manifest.
    pub suite_version: u32,
    /// The name of the case.
    pub case: String,
    /// The name of the engine.
    pub engine: String,
    /// What the timer covers.
    pub scope: Scope,
    /// What the engine decides.
    pub problem: ProblemKind,
    /// The known answer.
    pub expected: Option<Verdict>,
    /// Whether the checker accepted a proof that the input is UNSAT.
    #[serde(default)]
    pub certified: bool,
    /// How many samples were taken.
    pub samples: usize,
    /// How many are `SAT` or `UNSAT`.
    pub completed_samples: usize,
    /// How many are `TIMEOUT`.
    pub timeouts: usize,
    /// How many are `MEMOUT`.
    #[serde(default)]
    pub memouts: usize,
    /// How many are `UNKNOWN`.
    #[serde(default)]
    pub unknowns: usize,
    /// How many are `WRONG`.
    #[serde(default)]
    pub wrong: usize,
    /// How many are `ERROR`.
    #[serde(default)]
    pub errors: usize,
    /// The median time.
    pub median_ns_per_iteration: Option<u64>,
    /// The shortest time.
    pub min_ns_per_iteration: Option<u64>,
    /// The longest time.
    pub max_ns_per_iteration: Option<u64>,
    /// The median time in which the process of a DIMACS or FlatZinc solver ran.
    pub median_solver_process_ns_per_iteration: Option<u64>,
    /// The median peak of memory.
    pub median_process_peak_rss_kib: Option<u64>,
}

/// The middle value; for an even count, the mean of the middle two, rounded down.
pub fn median(values: impl IntoIterator<Item = u64>) -> Option<u64> {
    let mut sorted: Vec<u64> = values.into_iter().collect();
    sorted.sort_unstable();
    let upper = *sorted.get(sorted.len() / 2)?;
    Some(sorted[(sorted.len() - 1) / 2].midpoint(upper))
}

/// One summary per case, engine and scope, in order of first appearance, after a [`cross_check`].
pub fn summarize(samples: &[Sample]) -> Vec<Summary> {
    let witnesses = Witnesses::among(samples);
    let mut samples = samples.to_vec();
    cross_check(&mut samples, &witnesses);
    let groups = gathered(&samples, |&sample| (&sample.case, &sample.engine, sample.scope));
    groups.iter().map(|group| summarize_group(group)).collect()
}

fn summarize_group(group: &[&Sample]) -> Summary {
    let first = group[0];
    let count = |status: Status| group.iter().filter(|sample| sample.status == status).count();
    let completed = || group.iter().filter(|sample| sample.status.is_completed());
    let times = || completed().filter_map(|sample| sample.ns_per_iteration);
    Summary {
        schema_version: SCHEMA_VERSION,
        suite_version: first.suite_version,
        case: first.case.clone(),
        engine: first.engine.clone(),
        scope: first.scope,
        problem: first.problem,
        expected: first.expected,
        certified: group.iter().any(|sample| sample.certified),
        samples: group.len(),
        completed_samples: completed().count(),
        timeouts: count(Status::Timeout),
        memouts: count(Status::Memout),
        unknowns: count(Status::Unknown),
        wrong: count(Status::Wrong),
        errors: count(Status::Error),
        median_ns_per_iteration: median(times()),
        min_ns_per_iteration: times().min(),
        max_ns_per_iteration: times().max(),
        median_solver_process_ns_per_iteration: median(
            completed().filter_map(|sample| sample.solver_process_ns_per_iteration()),
        ),
        median_process_peak_rss_kib: median(completed().filter_map(|sample| sample.process_peak_rss_kib)),
    }
}
