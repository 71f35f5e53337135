//! One execution of one engine, and the words that describe it.

use serde::{Deserialize, Serialize};

/// Defines an enum whose variants have one spelling in records, flags and tables.
macro_rules! spelled {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $text)] $variant,)+
        }

        impl $name {
            /// Every value, in the order of declaration.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// How the value is spelled.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                match text {
                    $($text => Ok(Self::$variant),)+
                    _ => Err(format!("{text:?} is not one of: {}", [$($text),+].join(", "))),
                }
            }
        }
    };
}

spelled! {
    /// What the timer covers.
    Scope {
        /// Solving a region that is already built, producing the tiling and verifying it.
        WangSolveVerified = "wang-solve-verified",
        /// The same, with reading, parsing and the reduction.
        FileToVerifiedDecision = "file-to-verified-decision",
    }
}

spelled! {
    /// What an engine decides. Times for different problems have no ratio.
    ProblemKind {
        /// Whether a tile set covers a region.
        WangRegion = "wang-region",
        /// Whether a formula is satisfiable.
        Cm13Direct = "cm13-direct",
    }
}

spelled! {
    /// The true answer to a case.
    Verdict {
        /// It has a solution.
        Sat = "SAT",
        /// It has none.
        Unsat = "UNSAT",
    }
}

spelled! {
    /// How a sample ended.
    Status {
        /// Completed, with a verified witness.
        Sat = "SAT",
        /// Completed, with no witness.
        Unsat = "UNSAT",
        /// Stopped at the time limit.
        Timeout = "TIMEOUT",
        /// Stopped at the memory limit.
        Memout = "MEMOUT",
        /// The engine gave up.
        Unknown = "UNKNOWN",
        /// An invalid witness, or an answer against the expected one.
        Wrong = "WRONG",
        /// A crash, a signal, unreadable output or a refused input.
        Error = "ERROR",
    }
}

impl Status {
    /// Whether it makes a run fail.
    pub fn is_fault(self) -> bool {
        matches!(self, Self::Wrong | Self::Error)
    }

    /// Whether the sample has an answer, and so a time.
    pub fn is_completed(self) -> bool {
        matches!(self, Self::Sat | Self::Unsat)
    }
}

/// One fresh process. Times and memory are `None` unless it completed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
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
    /// The round, counted from 0.
    pub sample_index: u32,
    /// The known answer.
    pub expected: Option<Verdict>,
    /// How it ended.
    pub status: Status,
    /// Repeats of the timed operation.
    pub iterations: u32,
    /// The worker's timer, over all iterations.
    pub elapsed_ns: Option<u64>,
    /// `elapsed_ns` over `iterations`, rounded down.
    pub ns_per_iteration: Option<u64>,
    /// The part of `elapsed_ns` in which the process of a DIMACS or FlatZinc solver ran.
    pub solver_process_ns: Option<u64>,
    /// The supervisor's clock, from spawn to exit.
    pub process_wall_ns: Option<u64>,
    /// User and system time of the worker and its descendants.
    pub process_cpu_ns: Option<u64>,
    /// The peak of the whole process.
    pub process_peak_rss_kib: Option<u64>,
    /// Where that figure comes from.
    pub peak_rss_source: Option<String>,
    /// How many threads the engine was allowed; `None` for other people's programs.
    pub threads: Option<usize>,
    /// Of the formula, if the case comes from one.
    pub variables: Option<u64>,
    /// Likewise.
    pub clauses: Option<u64>,
    /// Width × height.
    pub cells: Option<u64>,
    /// Cells in the region.
    pub active: Option<u64>,
    /// How often one iteration chose a value, for engines that count it.
    pub decisions: Option<u64>,
    /// How often it met a conflict and took choices back.
    pub backtracks: Option<u64>,
    /// The method that found the answer, for an engine that has several.
    pub answered_by: Option<String>,
    /// The hash of the case's file.
    pub input_sha256: String,
    /// The limit on the process.
    pub timeout_seconds: f64,
    /// Why it did not complete, or a remark of the worker.
    pub message: Option<String>,
    /// Whether the checker accepted a proof that the input is UNSAT. A file says so in a later
    /// [`Certificate`](super::Certificate), not in the sample's own record.
    #[serde(skip)]
    pub certified: bool,
}

impl Sample {
    /// The time per iteration in which the process of a DIMACS or FlatZinc solver ran.
    pub fn solver_process_ns_per_iteration(&self) -> Option<u64> {
        self.solver_process_ns?.checked_div(self.iterations.into())
    }

    /// Whether its processes spent a good part of their life off the CPU, as they do on a busy machine.
    pub fn has_waited(&self) -> bool {
        /// Starting a process and noticing its end take up to this long on a quiet machine.
        const USUAL_WAIT_NS: u64 = 2_000_000;
        let times = self.process_wall_ns.zip(self.process_cpu_ns);
        times.is_some_and(|(wall, cpu)| wall.saturating_sub(cpu) > USUAL_WAIT_NS.max(wall / 5))
    }

    /// Takes away what only a completed sample may have, and says why it did not complete.
    pub fn fail(&mut self, status: Status, message: impl Into<String>) {
        (self.status, self.message) = (status, Some(message.into()));
        (self.elapsed_ns, self.ns_per_iteration, self.solver_process_ns) = (None, None, None);
        (self.process_wall_ns, self.process_cpu_ns, self.answered_by) = (None, None, None);
        (self.process_peak_rss_kib, self.peak_rss_source) = (None, None);
    }
}
