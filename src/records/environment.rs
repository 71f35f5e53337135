//! The build, machine and settings of a run.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{Scope, Verdict};

/// The first record of a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Environment {
    /// The layout of the record.
    pub schema_version: u32,
    /// The version of the manifest.
    pub suite_version: u32,
    /// `None` in the records of another runner.
    pub wangbench_version: Option<String>,
    /// The commit that was built.
    pub git_commit: Option<String>,
    /// Whether the sources differed from that commit.
    pub git_dirty: Option<bool>,
    /// The hash of the native worker, which also tells two dirty builds apart.
    pub build_sha256: Option<String>,
    /// As `rustc --version` prints it.
    pub rustc_version: Option<String>,
    /// What cargo passed to the compiler, as from `RUSTFLAGS`.
    pub rust_flags: Option<String>,
    /// As in a cargo profile.
    pub opt_level: Option<String>,
    /// The CPU features that the compiler could assume.
    pub target_features: Option<String>,
    /// The vector instructions chosen at run time.
    pub simd: Option<String>,
    /// The value of `--c-flags`.
    pub c_flags: Option<String>,
    /// The compiler of the C code that is built in.
    #[serde(alias = "compiler")]
    pub c_compiler: Option<String>,
    /// Of the library loaded, if a Z3 engine takes part.
    pub z3_version: Option<String>,
    /// Of the Kissat that is built in, if it takes part.
    pub kissat_version: Option<String>,
    /// The configuration of each Kissat engine that takes part. Empty, and null in the file, if none does.
    #[serde(default, serialize_with = "null_if_empty", deserialize_with = "empty_if_null")]
    pub kissat_configurations: BTreeMap<String, String>,
    /// Empty, and null in the file, if the versions are unknown.
    #[serde(default, serialize_with = "null_if_empty", deserialize_with = "empty_if_null")]
    pub dependencies: BTreeMap<String, String>,
    /// The machine's name.
    pub host: Option<String>,
    /// The kernel's release.
    pub kernel: Option<String>,
    /// The architecture.
    pub machine: Option<String>,
    /// The processor's model.
    pub cpu: Option<String>,
    /// The CPUs that workers may use.
    pub affinity: Option<Vec<usize>>,
    /// Over the 1, 5 and 15 minutes before the start.
    pub load_average: Option<[f64; 3]>,
    /// The frequency governors of the workers' CPUs.
    pub cpu_governor: Option<String>,
    /// When workers get transparent huge pages: `always`, `madvise` or `never`.
    pub huge_pages: Option<String>,
    /// How hard the kernel tries to find a free huge page.
    pub huge_pages_defrag: Option<String>,
    /// The variable `GLIBC_TUNABLES` that workers inherit; empty if it is not set.
    pub glibc_tunables: Option<String>,
    /// `LD_PRELOAD` and the `MALLOC_…` variables that workers inherit, as `NAME=value`; empty if none is set.
    pub allocator_variables: Option<String>,
    /// RFC 3339, in UTC. Empty for a run of Tiling Foundry, which does not record it.
    #[serde(default)]
    pub started_at: String,
    /// The host on which this run was broken off. Here it starts the unfinished `cases` afresh.
    pub moved_from: Option<String>,
    /// The cases of this file: with a shard, only its share.
    pub cases: Vec<String>,
    /// Every case of the run, over all shards.
    #[serde(default)]
    pub inputs: Vec<CaseInput>,
    /// The part of the run that this is.
    pub shard: Option<Shard>,
    /// In the order run.
    pub engines: Vec<String>,
    /// The engines among `engines` that are other people's programs.
    #[serde(default)]
    pub external: Vec<External>,
    /// In the order run.
    pub scopes: Vec<Scope>,
    /// Processes per case, engine and scope.
    pub samples: u32,
    /// Repeats of the timed operation in one process.
    pub iterations: u32,
    /// The threads of `native-parallel`, if it takes part.
    pub threads: Option<usize>,
    /// The limit on each process.
    pub timeout_seconds: f64,
    /// The limit on a worker and its descendants.
    pub memory_limit_mib: Option<u64>,
    /// The fields that only another runner or a later release writes.
    #[serde(flatten)]
    pub other: BTreeMap<String, Value>,
}

fn null_if_empty<S: Serializer>(map: &BTreeMap<String, String>, serializer: S) -> Result<S::Ok, S::Error> {
    (!map.is_empty()).then_some(map).serialize(serializer)
}

fn empty_if_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<BTreeMap<String, String>, D::Error> {
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}

/// What a case's name stood for.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CaseInput {
    /// The name.
    pub case: String,
    /// The hash of the file.
    pub sha256: String,
    /// The known answer.
    pub expected: Option<Verdict>,
}

/// The flag that added an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExternalKind {
    /// `--sat-solver`: a program that reads DIMACS CNF.
    SatSolver,
    /// `--fzn-solver`: a program that reads FlatZinc.
    FznSolver,
    /// `--worker`: a program that speaks the worker protocol.
    Worker,
}

/// Another program, run as an engine.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct External {
    /// The engine's name.
    pub name: String,
    /// How it is driven.
    pub kind: ExternalKind,
    /// The command's words, as given.
    pub command: Vec<String>,
    /// For a FlatZinc solver, the predicate that states the table of a cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<String>,
    /// Where the first word was found.
    pub executable: String,
    /// The hash of that file.
    pub executable_sha256: String,
    /// The hashes of later words that name programs or scripts.
    pub argument_sha256: BTreeMap<String, String>,
}

/// Part `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Shard {
    /// From 1 to `count`.
    pub index: u32,
    /// How many shards the run has.
    pub count: u32,
}

impl Shard {
    /// Whether the case at `position` in [`Environment::inputs`] belongs to this shard.
    pub fn holds(self, position: usize) -> bool {
        position.checked_rem(self.count as usize).map(|rest| rest + 1) == Some(self.index as usize)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }))
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write K/N, with K from 1 to N")
    }
}
