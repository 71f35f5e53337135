//! What a worker is asked and what it replies. `docs/campaigns.md` describes it for other people's workers.

use std::ffi::OsString;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::engine::tuning::{Tuning, parse_method};
use crate::oracle::flatzinc::Table;
use crate::records::{Scope, Status};
use crate::solver::Method;

/// A worker's arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    pub scope: Scope,
    pub iterations: NonZeroU32,
    /// The case's file.
    pub input: PathBuf,
    /// Its region as a problem file, for a worker that does not read formulas.
    pub problem: Option<PathBuf>,
    /// Where to write the witness.
    pub tiling: Option<PathBuf>,
    /// The fingerprint that the worker must have. This and the rest are only for our own workers.
    pub build: Option<String>,
    pub engine: Option<String>,
    pub threads: Option<NonZeroUsize>,
    pub tuning: Tuning,
    /// Whether to make and check a proof, and time nothing.
    pub certify: bool,
    /// Where to write the region for `solver`.
    pub encoding: Option<PathBuf>,
    /// How to state tables, if `solver` reads FlatZinc and not DIMACS.
    pub table: Option<Table>,
    /// Where `solver` writes its model, if not to standard output.
    pub model: Option<PathBuf>,
    /// Another solver's whole command, which follows `--`.
    pub solver: Vec<OsString>,
}

impl Request {
    pub fn new(scope: Scope, iterations: NonZeroU32, input: PathBuf) -> Self {
        Self {
            scope,
            iterations,
            input,
            problem: None,
            tiling: None,
            build: None,
            engine: None,
            threads: None,
            tuning: Tuning::default(),
            certify: false,
            encoding: None,
            table: None,
            model: None,
            solver: Vec::new(),
        }
    }

    pub fn to_arguments(&self) -> Vec<OsString> {
        let flags: [(&str, Option<OsString>); _] = [
            ("--scope", Some(self.scope.name().into())),
            ("--iterations", Some(self.iterations.to_string().into())),
            ("--input", Some(self.input.clone().into())),
            ("--problem", self.problem.clone().map(Into::into)),
            ("--tiling", self.tiling.clone().map(Into::into)),
            ("--build", self.build.clone().map(Into::into)),
            ("--engine", self.engine.clone().map(Into::into)),
            ("--threads", self.threads.map(|threads| threads.to_string().into())),
            ("--certify", self.certify.then(|| "true".into())),
            ("--encoding", self.encoding.clone().map(Into::into)),
            ("--table", self.table.as_ref().map(|table| table.to_string().into())),
            ("--model", self.model.clone().map(Into::into)),
        ];
        let Tuning { only, without, options } = &self.tuning;
        let tuning = (only.iter().map(|method| ("--only", method.to_string())))
            .chain(without.iter().map(|method| ("--without", method.to_string())))
            .chain(options.iter().map(|option| ("--option", option.to_string())))
            .map(|(flag, value)| (flag, Some(value.into())));
        let flags =
            flags.into_iter().chain(tuning).filter_map(|(flag, value)| Some([flag.into(), value?])).flatten();
        let separator = (!self.solver.is_empty()).then(|| "--".into());
        flags.chain(separator).chain(self.solver.iter().cloned()).collect()
    }

    /// Written out, since a parser library would be a large part of the native worker.
    pub fn from_arguments(arguments: impl IntoIterator<Item = OsString>) -> Result<Self, String> {
        let mut arguments = arguments.into_iter();
        let mut request = Self::new(Scope::FileToVerifiedDecision, NonZeroU32::MIN, PathBuf::new());
        while let Some(flag) = arguments.next().filter(|flag| flag != "--") {
            let flag = flag.to_string_lossy();
            let (flag, attached) =
                flag.split_once('=').map_or((&*flag, None), |(flag, value)| (flag, Some(value.into())));
            let value = attached.or_else(|| arguments.next());
            let value = value.ok_or_else(|| format!("{flag} is unknown, or lacks its value"))?;
            match flag {
                "--scope" => request.scope = parse(flag, value)?,
                "--iterations" => request.iterations = parse(flag, value)?,
                "--input" => request.input = value.into(),
                "--problem" => request.problem = Some(value.into()),
                "--tiling" => request.tiling = Some(value.into()),
                "--build" => request.build = Some(parse(flag, value)?),
                "--engine" => request.engine = Some(parse(flag, value)?),
                "--threads" => request.threads = Some(parse(flag, value)?),
                "--only" => request.tuning.only.extend(parse_methods(flag, value)?),
                "--without" => request.tuning.without.extend(parse_methods(flag, value)?),
                "--option" => request.tuning.options.push(parse(flag, value)?),
                "--certify" => request.certify = parse(flag, value)?,
                "--encoding" => request.encoding = Some(value.into()),
                "--table" => request.table = Some(parse(flag, value)?),
                "--model" => request.model = Some(value.into()),
                _ => return Err(format!("{flag} is not a flag of a worker")),
            }
        }
        request.solver = arguments.collect();
        if request.input.as_os_str().is_empty() {
            return Err("a worker needs --input FILE; `wangbench compare` starts workers".into());
        }
        Ok(request)
    }
}

fn parse<T: FromStr<Err: std::fmt::Display>>(flag: &str, value: OsString) -> Result<T, String> {
    value.to_string_lossy().parse().map_err(|cause| format!("{flag}: {cause}"))
}

fn parse_methods(flag: &str, list: OsString) -> Result<Vec<Method>, String> {
    let methods: Result<_, _> = list.to_string_lossy().split(',').map(parse_method).collect();
    methods.map_err(|cause| format!("{flag}: {cause}"))
}

/// The last line of a worker's standard output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(expecting = "an object with a `status`")]
pub(crate) struct Reply {
    pub status: Status,
    pub elapsed_ns: Option<u64>,
    pub solver_process_ns: Option<u64>,
    pub process_peak_rss_kib: Option<u64>,
    pub decisions: Option<u64>,
    pub backtracks: Option<u64>,
    pub answered_by: Option<String>,
    pub proof_bytes: Option<u64>,
    pub message: Option<String>,
}

impl Reply {
    pub fn new(status: Status, message: Option<String>) -> Self {
        Self {
            status,
            message,
            elapsed_ns: None,
            solver_process_ns: None,
            process_peak_rss_kib: None,
            decisions: None,
            backtracks: None,
            answered_by: None,
            proof_bytes: None,
        }
    }
}
