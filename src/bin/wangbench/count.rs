//! `wangbench count`

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};
use wangbench::count::{self, BigUint, CountError, MergeError, Progress, Share};
use wangbench::harness::{parse_threads, parse_timeout};
use wangbench::input::{self, Input, InputError};
use wangbench::records::Shard;
use wangbench::reduction::Reduction;
use wangbench::solver::{Observer, Options, Reason, Statistics};
use wangbench::wang::{Deadline, Problem};

use crate::common::{Destination, Outcome, abandon_after, input_path, note, read_input};

/// Print the exact number of tilings; exit 1 with nothing printed if it stays unknown
#[derive(clap::Args)]
pub struct Arguments {
    /// A .cm13 formula or a .json problem
    #[arg(value_parser = input_path())]
    file: PathBuf,
    #[command(flatten)]
    question: Question,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    destination: Destination,
}

/// What is asked for, if not the plain count.
#[derive(clap::Args)]
#[group(multiple = false)]
struct Question {
    /// Print N if there are more tilings than that
    #[arg(long, value_name = "N", value_parser = whole_number, allow_negative_numbers = true)]
    limit: Option<BigUint>,
    /// Print a line HEIGHT COUNT for each height from 1 to the file's
    #[arg(long)]
    each_height: bool,
    /// Print a line K COUNT for the tilings that use these tiles, pieces or symbols K times in all; they are numbered from 0
    #[arg(long, value_name = "I,J,...", value_delimiter = ',', allow_negative_numbers = true)]
    by: Option<Vec<usize>>,
    /// Print the sum over all tilings of the product of their weights
    #[arg(long)]
    weighted: bool,
    /// Print share I of N of the count, for --merge
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Print the count, from the files with the shares of all its shards
    #[arg(long, value_name = "PART", num_args = 1.., value_parser = input_path())]
    merge: Option<Vec<PathBuf>>,
}

/// The limits of `count` and `sample`.
#[derive(clap::Args)]
pub struct Limits {
    /// The most threads to use
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_threads, allow_negative_numbers = true)]
    threads: NonZeroUsize,
    /// The most memory to use [default: what the process can get]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    memory_limit_mib: Option<NonZeroU64>,
    /// Give up after this long; may be fractional
    #[arg(long, value_name = "S", value_parser = parse_timeout, allow_negative_numbers = true)]
    pub timeout_seconds: Option<Duration>,
}

impl Limits {
    /// The options of work that starts now, and shows itself in `status`.
    pub fn options(&self, status: &Arc<Status>) -> Options {
        Options {
            threads: self.threads,
            memory_limit: self.memory_limit_mib.map(|limit| limit.get().saturating_mul(1 << 20)),
            observer: Some(status.clone()),
            ..Options::until(self.timeout_seconds.map_or(Deadline::NEVER, Deadline::after))
        }
    }
}

pub fn run(Arguments { file, question, limits, destination }: Arguments) -> Outcome {
    let mut input = read_input(&file)?;
    let is_plain = !question.each_height
        && question.by.is_none()
        && question.shard.is_none()
        && question.merge.is_none();
    match &input {
        // The limit on a region's size holds here as in every command.
        Input::Formula(formula) if is_plain => {
            drop(Reduction::new(formula).map_err(|cause| InputError::new(&file, cause))?)
        }
        _ => input = Input::Problem(input.into_problem().map_err(|cause| InputError::new(&file, cause))?),
    }
    if let (Some(parts), Input::Problem(problem)) = (&question.merge, &input) {
        let (count, inputs) = (merge(problem, parts)?, parts.iter().chain([&file]).map(PathBuf::as_path));
        return destination.write(&Vec::from_iter(inputs), |out| writeln!(out, "{count}"));
    }
    let output = destination.prepare(&[&file])?;
    let status = Arc::new(Status::new());
    let (options, shown) = (limits.options(&status), status.clone());
    let answer = abandon_after(limits.timeout_seconds, move || question.answer(&input, &options, &shown))?;
    status.clear();
    let (error, hint) = match answer.unwrap_or(Err(Reason::Deadline.into())) {
        Ok(lines) => {
            return output.write(|out| {
                lines.iter().try_for_each(|(key, value)| match key {
                    Some(key) => writeln!(out, "{key} {value}"),
                    None => writeln!(out, "{value}"),
                })
            });
        }
        Err(error @ CountError::TimedOut { .. }) => (error, " (see --timeout-seconds)"),
        Err(error @ CountError::TooLarge { .. }) if limits.memory_limit_mib.is_some() => {
            (error, " (see --memory-limit-mib)")
        }
        Err(error @ (CountError::TooLarge { .. } | CountError::Stopped { .. })) => (error, ""),
        Err(error) => return Err(format!("{}: {error}", file.display()).into()),
    };
    note(format_args!("unknown: {error}{hint}"));
    Ok(ExitCode::FAILURE)
}

/// A line of the result: a height or a number of uses, if it has one, and a value.
type Line = (Option<u64>, Box<dyn std::fmt::Display + Send>);

impl Question {
    fn answer(&self, input: &Input, options: &Options, status: &Status) -> Result<Vec<Line>, CountError> {
        fn single(value: impl std::fmt::Display + Send + 'static) -> Vec<Line> {
            vec![(None, Box::new(value))]
        }
        let keyed = |(key, count): (u64, BigUint)| -> Line { (Some(key), Box::new(count)) };
        let (limit, report) = (self.limit.as_ref(), |progress: Progress<'_>| status.show(progress));
        let Problem { tiles, region } = match input {
            Input::Formula(formula) => return count::count_formula_with(formula, limit, options).map(single),
            Input::Problem(problem) => problem,
        };
        Ok(if self.each_height {
            (1..).zip(count::count_each_height(tiles, region, options, report)?).map(keyed).collect()
        } else if let Some(items) = &self.by {
            count::count_by(tiles, region, items, options, report)?.into_iter().map(keyed).collect()
        } else if self.weighted {
            single(count::count_weighted(tiles, region, options, report)?)
        } else if let Some(Shard { index, count }) = self.shard {
            let shard = [index, count].map(|number| NonZeroU32::new(number).expect("shards count from 1"));
            single(count::count_share(tiles, region, shard, options, report)?)
        } else {
            single(count::count_with(tiles, region, limit, options, report)?)
        })
    }
}

fn merge(problem: &Problem, parts: &[PathBuf]) -> Outcome<BigUint> {
    let blame = |path: &Path, error: MergeError| format!("{}: {error}", path.display());
    let read = |path: &PathBuf| -> Outcome<Share> {
        let bytes = input::read_bytes(path)?;
        Ok(Share::from_bytes(&bytes).map_err(|error| blame(path, error))?)
    };
    let shares = parts.iter().map(read).collect::<Outcome<Vec<_>>>()?;
    count::merge_shares(&problem.tiles, &problem.region, &shares).map_err(|error| match error.place() {
        Some(place) => blame(&parts[place], error).into(),
        None => error.into(),
    })
}

/// A line on standard error, if that is a terminal and the work takes a while.
pub struct Status {
    line: ProgressBar,
    /// When the leading method was first heard of, and the share that it had done.
    first_report: Mutex<Option<(Instant, f64)>>,
}

impl Status {
    const QUIET_START: Duration = Duration::from_secs(1);

    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}");
        let line = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        Self { line, first_report: Mutex::new(None) }
    }

    /// Shows a message, if one is due.
    pub fn say(&self, message: impl FnOnce() -> String) {
        if !self.line.is_hidden() && !self.line.is_finished() && self.line.elapsed() >= Self::QUIET_START {
            self.line.set_message(message());
        }
    }

    pub fn show(&self, Progress { states, share_swept, .. }: Progress<'_>) {
        self.say(|| match share_swept {
            Some(share) => format!("{} states, {}", HumanCount(states), self.forecast(share)),
            None => "planning".into(),
        });
    }

    /// The share that is done, and the time that the rest will take at the pace so far.
    pub fn forecast(&self, share: f64) -> String {
        let mut first_report = self.first_report.lock().expect("nothing panics while it is locked");
        // The share falls when another method takes the lead.
        first_report.take_if(|(_, first_share)| share < *first_share);
        let (since, first_share) = *first_report.get_or_insert((Instant::now(), share));
        let seconds_left = since.elapsed().as_secs_f64() * (1.0 - share) / (share - first_share);
        let left = Duration::try_from_secs_f64(seconds_left)
            .map(|left| format!(", about {} left", HumanDuration(left)));
        format!("{:.1}% done{}", 100.0 * share, left.unwrap_or_default())
    }

    pub fn clear(&self) {
        self.line.finish_and_clear();
    }
}

impl Observer for Status {
    fn progress(&self, _: &Statistics) {
        self.say(|| "looking for a first tiling".into());
    }
}

fn whole_number(text: &str) -> Result<BigUint, &'static str> {
    text.parse().map_err(|_| "write a whole number in digits, such as 1000")
}
