//! The samples of one case, engine and scope, and the protocol's rules on comparing two such groups.

use super::Interval;
use super::quantity::percent;
use crate::picture::text::rounded;
use crate::records::{ProblemKind, Sample, Scope, Status, gathered, median};

/// Which time of a sample counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Clock {
    /// The worker's own timer around its scope, per iteration
    #[default]
    Elapsed,
    /// The supervisor's clock around the whole process, which treats every program alike
    Process,
    /// The CPU time of the whole process, which leaves out waiting on a busy machine
    Cpu,
}

impl Clock {
    pub(super) fn other(self) -> Self {
        match self {
            Self::Elapsed => Self::Process,
            Self::Process | Self::Cpu => Self::Elapsed,
        }
    }

    /// The value of `--clock`.
    pub(super) fn spelling(self) -> &'static str {
        match self {
            Self::Elapsed => "elapsed",
            Self::Process => "process",
            Self::Cpu => "cpu",
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Elapsed => "workers' timers",
            Self::Process => "process clock",
            Self::Cpu => "CPU clock",
        }
    }

    pub(super) fn axis_label(self) -> &'static str {
        match self {
            Self::Elapsed => "time",
            Self::Process => "process time",
            Self::Cpu => "CPU time",
        }
    }

    pub(super) fn description(self) -> &'static str {
        match self {
            Self::Elapsed => "the worker's own timer, per iteration",
            Self::Process => "the supervisor's clock around the whole process",
            Self::Cpu => "the CPU time of the whole process, over all its threads",
        }
    }
}

/// What stands behind an UNSAT answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Evidence {
    /// A proof that the checker accepted.
    Certified,
    /// The case's known answer.
    Expected,
    /// An engine that shares no code with this one.
    Confirmed,
    /// Nothing.
    Unconfirmed,
}

impl Evidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Certified => "certified",
            Self::Expected => "expected",
            Self::Confirmed => "confirmed",
            Self::Unconfirmed => "unconfirmed",
        }
    }
}

/// At least one sample, all from one run.
#[derive(Clone, Debug)]
pub(super) struct Group {
    /// The run's position in the campaign.
    pub run: usize,
    pub samples: Vec<Sample>,
    /// `None` unless a sample answered UNSAT.
    pub evidence: Option<Evidence>,
    /// The engine gave a wrong answer, on this case or another, so its times are compared with nothing.
    pub is_discredited: bool,
}

impl Group {
    pub fn first(&self) -> &Sample {
        &self.samples[0]
    }

    pub fn case(&self) -> &str {
        &self.first().case
    }

    /// `base` for a case named `base@variant`, and otherwise the case itself.
    pub fn base_case(&self) -> &str {
        let variant = self.case().rsplit_once('@');
        // A dot or slash after the @ means that it is part of a path.
        variant
            .filter(|(base, variant)| !base.is_empty() && !variant.contains(['.', '/']))
            .map_or(self.case(), |(base, _)| base)
    }

    pub fn engine(&self) -> &str {
        &self.first().engine
    }

    /// Our name for the engine, which differs in Tiling Foundry's records.
    pub fn counterpart(&self) -> &str {
        crate::records::counterpart(self.engine())
    }

    pub fn scope(&self) -> Scope {
        self.first().scope
    }

    pub fn problem(&self) -> ProblemKind {
        self.first().problem
    }

    pub fn key(&self) -> (&str, &str, Scope) {
        (self.case(), self.engine(), self.scope())
    }

    pub fn cells(&self) -> Option<u64> {
        self.samples.iter().find_map(|sample| sample.cells).filter(|&cells| cells > 0)
    }

    pub fn has(&self, status: Status) -> bool {
        self.samples.iter().any(|sample| sample.status == status)
    }

    /// Whether every sample completed.
    pub fn is_solved(&self) -> bool {
        self.completed().count() == self.samples.len()
    }

    pub fn completed(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(|sample| sample.status.is_completed())
    }

    /// The times of the completed samples, in nanoseconds.
    pub fn times(&self, clock: Clock) -> Vec<u64> {
        let time = |sample: &Sample| match clock {
            Clock::Elapsed => sample.ns_per_iteration,
            Clock::Process => sample.process_wall_ns,
            Clock::Cpu => sample.process_cpu_ns,
        };
        self.completed().filter_map(time).collect()
    }

    /// The times, if they may be compared: not if a sample has none, since the survivors' times alone are
    /// biased low, and not if the engine is discredited.
    fn ranked_times(&self, clock: Clock) -> Option<Vec<u64>> {
        Some(self.times(clock)).filter(|times| times.len() == self.samples.len() && !self.is_discredited)
    }

    /// The median time, if it may be compared.
    pub fn ranked_time(&self, clock: Clock) -> Option<u64> {
        median(self.ranked_times(clock)?)
    }

    pub fn decisions(&self) -> Option<u64> {
        median(self.completed().filter_map(|sample| sample.decisions))
    }

    /// Records call them `backtracks`.
    pub fn conflicts(&self) -> Option<u64> {
        median(self.completed().filter_map(|sample| sample.backtracks))
    }

    /// The method that answered most often. On several threads it may differ between samples.
    pub fn answered_by(&self) -> Option<&str> {
        let methods =
            gathered(self.completed().filter_map(|sample| sample.answered_by.as_deref()), |&name| name);
        methods.iter().max_by_key(|answers| answers.len()).map(|answers| answers[0])
    }

    /// How many samples waited for the CPU.
    pub fn waited(&self) -> usize {
        self.completed().filter(|sample| sample.has_waited()).count()
    }

    pub fn peak_rss_kib(&self) -> Vec<u64> {
        self.completed().filter_map(|sample| sample.process_peak_rss_kib).collect()
    }

    /// The median time per iteration in which a DIMACS or FlatZinc solver's process ran.
    pub fn solver_process_ns(&self) -> Option<u64> {
        median(self.completed().filter_map(Sample::solver_process_ns_per_iteration))
    }

    /// Each status that occurs, with its count.
    pub fn statuses(&self) -> impl Iterator<Item = (Status, usize)> {
        let mut counts = [0; Status::ALL.len()];
        self.samples.iter().for_each(|sample| counts[sample.status as usize] += 1);
        Status::ALL.iter().copied().zip(counts).filter(|&(_, count)| count > 0)
    }

    /// `SAT`, `TIMEOUT` or `UNSAT†, 2 TIMEOUT`.
    pub fn outcome(&self) -> String {
        let words = self.statuses().map(|(status, count)| match status {
            Status::Unsat if self.evidence == Some(Evidence::Certified) => format!("{status}✓"),
            Status::Unsat if self.evidence == Some(Evidence::Unconfirmed) => format!("{status}†"),
            _ if status.is_completed() || count == self.samples.len() => status.to_string(),
            _ => format!("{count} {status}"),
        });
        Vec::from_iter(words).join(", ")
    }

    /// `5/7`.
    pub fn completed_count(&self) -> String {
        format!("{}/{}", self.completed().count(), self.samples.len())
    }

    /// This group's time over that of the fastest rival which did the same job and has a ranked time.
    pub fn ratio_to(&self, rivals: &[&Self], clock: Clock) -> Option<Ratio> {
        let times = self.ranked_times(clock)?;
        let alike = rivals.iter().filter(|rival| self.has_job_of(rival));
        let rival_times: Vec<Vec<u64>> = alike.filter_map(|rival| rival.ranked_times(clock)).collect();
        let least = rival_times.iter().filter_map(|times| median(times.iter().copied())).min()?;
        let interval = Interval::of_ratio_to_fastest(&times, &rival_times);
        Some(Ratio { of_medians: quotient(median(times)?, least), interval })
    }

    /// Whether both decide the same problem, in the same scope, from the same bytes.
    pub fn has_job_of(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.first(), other.first());
        (ours.problem, ours.scope, &ours.input_sha256) == (theirs.problem, theirs.scope, &theirs.input_sha256)
    }
}

/// One time over another, where a time of 0 counts as 1.
pub(super) fn quotient(numerator: u64, denominator: u64) -> f64 {
    numerator.max(1) as f64 / denominator.max(1) as f64
}

/// The group with the least ranked time.
pub(super) fn fastest<'a>(groups: &[&'a Group], clock: Clock) -> Option<&'a Group> {
    let timed = groups.iter().filter_map(|&group| Some((group.ranked_time(clock)?, group)));
    timed.min_by_key(|&(time, _)| time).map(|(_, group)| group)
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Ratio {
    pub of_medians: f64,
    pub interval: Option<Interval>,
}

/// A table's column of intervals. Their level stands in the header if they share one, and else in each cell.
pub(super) struct IntervalColumn {
    shared_level: Option<f64>,
}

impl IntervalColumn {
    pub fn new(ratios: impl IntoIterator<Item = Ratio>) -> Self {
        let mut levels = ratios.into_iter().filter_map(|ratio| Some(ratio.interval?.level));
        Self { shared_level: levels.next().filter(|&first| levels.all(|level| level == first)) }
    }

    pub fn header(&self) -> String {
        self.shared_level.map_or("Interval (level)".into(), |level| format!("{} interval", percent(level)))
    }

    pub fn cell(&self, ratio: Option<Ratio>) -> String {
        let Some(Interval { low, high, level }) = ratio.and_then(|ratio| ratio.interval) else {
            return String::new();
        };
        let level =
            if self.shared_level.is_some() { String::new() } else { format!(" ({})", percent(level)) };
        format!("{}–{}{level}", rounded(low), rounded(high))
    }
}
