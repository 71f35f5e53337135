//! The flags of `wangbench compare`.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::variant::Variant;
use crate::records::{Scope, Shard};

/// CPU numbers end where the kernel's fixed-size CPU set does.
const CPU_LIMIT: usize = 1024;

/// What to compare, and how.
#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// Which cases to run [default: smoke, or all of a --suite]
    #[arg(long, value_name = "NAME", help_heading = "Cases")]
    pub(super) preset: Option<String>,
    /// Cases by name, formula or problem files, or folders of them; repeatable, and replaces the preset
    #[arg(long = "case", value_name = "NAME_OR_PATH", num_args = 1.., help_heading = "Cases")]
    pub(super) cases: Vec<PathBuf>,
    /// Take cases and presets from this manifest instead of the built-in corpus
    #[arg(long, value_name = "FILE", help_heading = "Cases")]
    pub(super) suite: Option<PathBuf>,
    /// Run each case as plain, transpose, mirror or shuffle:SEED; repeatable [default: plain]
    #[arg(long = "variant", value_name = "VARIANT", help_heading = "Cases")]
    pub(super) variants: Vec<Variant>,
    /// Show the cases, presets, engines and scopes, and run nothing
    #[arg(long, help_heading = "Cases")]
    pub(super) list: bool,

    /// An engine to run; repeatable [default: the default engines, and those added below]
    #[arg(long = "engine", value_name = "NAME", help_heading = "Engines")]
    pub(super) engines: Vec<String>,
    /// Add a DIMACS solver as an engine; {cnf} in the command is the CNF file (else that comes last), and {model} a file for its answer
    #[arg(long = "sat-solver", value_name = "NAME=COMMAND", value_parser = parse_command, help_heading = "Engines")]
    pub(super) sat_solvers: Vec<NamedCommand>,
    /// Add a FlatZinc solver as an engine; {fzn} in the command is the file (else that comes last), and {fzn:PREDICATE} also names the solver's table predicate
    #[arg(long = "fzn-solver", value_name = "NAME=COMMAND", value_parser = parse_command, help_heading = "Engines")]
    pub(super) fzn_solvers: Vec<NamedCommand>,
    /// Add a program that speaks the worker protocol as an engine
    #[arg(long = "worker", value_name = "NAME=COMMAND", value_parser = parse_command, help_heading = "Engines")]
    pub(super) workers: Vec<NamedCommand>,
    /// Also run native-optimized without each of its methods in turn, so that the report says what each is worth
    #[arg(long, help_heading = "Engines")]
    pub(super) ablate: bool,
    /// Threads for native-parallel [default: the CPUs that a worker may use]
    #[arg(long, value_name = "N", value_parser = parse_threads, help_heading = "Engines")]
    pub(super) threads: Option<NonZeroUsize>,
    /// Recorded as given, for engines built outside cargo
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, help_heading = "Engines")]
    pub(super) c_flags: Option<String>,

    /// What the timer covers; repeatable [default: both]
    #[arg(long = "scope", value_name = "SCOPE", value_parser = scope_parser(), help_heading = "Measurement")]
    pub(super) scopes: Vec<Scope>,
    /// Fresh processes per case, engine and scope
    #[arg(long, value_name = "N", default_value = "7", help_heading = "Measurement")]
    pub(super) samples: NonZeroU32,
    /// Repeats of the timed operation in one process, each from scratch
    #[arg(long, value_name = "N", default_value = "1", help_heading = "Measurement")]
    pub(super) iterations: NonZeroU32,
    /// Wall-clock limit on each process, start-up included
    #[arg(long = "timeout-seconds", value_name = "S", default_value = "30", help_heading = "Measurement")]
    #[arg(value_parser = parse_timeout, allow_negative_numbers = true)]
    pub(super) timeout: Duration,
    /// Limit on the resident memory of a worker and its descendants [default: 3/4 of what there is]
    #[arg(long, value_name = "M", help_heading = "Measurement")]
    pub(super) memory_limit_mib: Option<NonZeroU64>,
    /// Run workers on these CPUs, written as for `taskset -c`: 2 or 0,4-7
    #[arg(long, value_name = "CPUS", value_parser = parse_cpus, help_heading = "Measurement")]
    pub(super) pin: Option<Cpus>,
    /// After the samples, have a proof made and checked for each case that was answered UNSAT
    #[arg(long, help_heading = "Measurement")]
    pub(super) certify: bool,

    /// Write the records to this new file instead of standard output
    #[arg(long, short, value_name = "FILE", help_heading = "Records")]
    pub(super) output: Option<PathBuf>,
    /// Continue the --output file, or start it if it does not exist
    #[arg(long, requires = "output", help_heading = "Records")]
    pub(super) resume: bool,
    /// Run only every Nth case, starting with the Kth
    #[arg(long, value_name = "K/N", help_heading = "Records")]
    pub(super) shard: Option<Shard>,
}

/// The value of `--sat-solver`, `--fzn-solver` or `--worker`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct NamedCommand {
    pub name: String,
    /// Never empty.
    pub words: Vec<String>,
}

/// CPU numbers in ascending order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cpus(pub Vec<usize>);

fn scope_parser() -> impl TypedValueParser<Value = Scope> {
    PossibleValuesParser::new(Scope::ALL.iter().map(|scope| scope.name()))
        .try_map(|name| name.parse::<Scope>())
}

fn parse_command(text: &str) -> Result<NamedCommand, &'static str> {
    let (name, command) = text.split_once('=').ok_or("write NAME=COMMAND")?;
    let words = shlex::split(command).ok_or("the command has an unclosed quote, or ends in a backslash")?;
    if !super::is_name(name) || words.is_empty() {
        return Err("write NAME=COMMAND, with neither part empty and no control character in the name");
    }
    Ok(NamedCommand { name: name.trim().into(), words })
}

/// Parses the value of `--timeout-seconds`.
pub fn parse_timeout(text: &str) -> Result<Duration, &'static str> {
    let timeout = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    timeout.filter(|timeout| !timeout.is_zero()).ok_or("write a number of seconds above 0, such as 30 or 0.5")
}

/// Parses the value of `--threads`. Each thread has a copy of the search, so a slip would fill the memory.
pub fn parse_threads(text: &str) -> Result<NonZeroUsize, String> {
    let threads = text.parse().ok().filter(|threads: &NonZeroUsize| threads.get() <= CPU_LIMIT);
    threads.ok_or_else(|| format!("write a number from 1 to the limit of {CPU_LIMIT}"))
}

fn parse_cpus(text: &str) -> Result<Cpus, String> {
    let parse_range = |range: &str| {
        let number = |text: &str| text.trim().parse().ok().filter(|&number: &usize| number < CPU_LIMIT);
        let (range, step) = range.split_once(':').unwrap_or((range, "1"));
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last, step) = (number(first)?, number(last)?, number(step)?);
        (first <= last && step > 0).then(|| (first..=last).step_by(step))
    };
    let ranges: Option<Vec<_>> = text.split(',').map(parse_range).collect();
    let ranges = ranges.ok_or(format!("write CPU numbers below {CPU_LIMIT} as in 2, 0,4-7 or 0-14:2"))?;
    let cpus: std::collections::BTreeSet<usize> = ranges.into_iter().flatten().collect();
    Ok(Cpus(cpus.into_iter().collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_cpu_lists_as_taskset_does() {
        assert_eq!(parse_cpus("7,0-2,1,10-14:2"), Ok(Cpus(vec![0, 1, 2, 7, 10, 12, 14])));
        for bad in ["", "a", "3-1", "0-4:0", "1,", "0-99999999999"] {
            assert!(parse_cpus(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn splits_commands_into_words_without_expanding_them() {
        let command = parse_command(r#"mine='/my tools/solve' --seed=1 $HOME;"#).unwrap();
        assert_eq!(command.name, "mine");
        assert_eq!(command.words, ["/my tools/solve", "--seed=1", "$HOME;"]);
    }
}
