//! The engines of a run: ours, and the programs that `--sat-solver`, `--fzn-solver` and `--worker` add.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::options::NamedCommand;
use super::{Error, Options, note, sha256_of_file};
use crate::engine::{Engine, Host};
use crate::oracle::flatzinc::{BadPredicate, Table};
use crate::records::{External, ExternalKind, ProblemKind, ablated_engine, ablated_method, gathered};
use crate::solver::Method;

/// What an interpreter runs. Other files in a command are not hashed, since they may be its logs.
const SCRIPT_EXTENSIONS: [&str; 9] = ["jar", "jl", "js", "lua", "pl", "py", "rb", "sage", "sh"];

/// The table predicates of FlatZinc solvers, by the name of the executable. They are faster than the standard
/// constraints that any other solver gets.
const TABLE_PREDICATES: [(&str, &str); 2] =
    [("fzn-chuffed", "chuffed_table_int"), ("fzn-gecode", "gecode_table_int")];

/// An engine that takes part.
#[derive(Clone, Debug)]
pub(super) enum Contestant {
    BuiltIn(&'static Engine),
    /// The optimized solver without one method.
    Ablated {
        name: String,
        method: Method,
    },
    External {
        record: External,
        command: Vec<OsString>,
    },
}

impl Contestant {
    pub fn name(&self) -> &str {
        match self {
            Self::BuiltIn(engine) => engine.name,
            Self::Ablated { name, .. } => name,
            Self::External { record, .. } => &record.name,
        }
    }

    pub fn problem(&self) -> ProblemKind {
        match self {
            Self::BuiltIn(engine) if engine.decides_formula => ProblemKind::Cm13Direct,
            _ => ProblemKind::WangRegion,
        }
    }

    /// Which of our workers runs it; `None` for a `--worker`, whose word is not trusted.
    pub fn host(&self) -> Option<Host> {
        match self {
            Self::BuiltIn(engine) => Some(engine.host),
            Self::Ablated { .. } => Some(Host::Native),
            Self::External { record, .. } => (record.kind != ExternalKind::Worker).then_some(Host::Sat),
        }
    }

    pub fn is_parallel(&self) -> bool {
        matches!(self, Self::BuiltIn(engine) if engine.is_parallel)
    }

    pub fn built_in(&self) -> Option<&'static Engine> {
        if let Self::BuiltIn(engine) = self { Some(engine) } else { None }
    }

    pub fn record(&self) -> Option<&External> {
        if let Self::External { record, .. } = self { Some(record) } else { None }
    }
}

/// The programs that the flags add, found and hashed.
pub(super) fn added(options: &Options) -> Result<Vec<Contestant>, Error> {
    let flags = [
        (ExternalKind::SatSolver, &options.sat_solvers),
        (ExternalKind::FznSolver, &options.fzn_solvers),
        (ExternalKind::Worker, &options.workers),
    ];
    let mut added: Vec<Contestant> = Vec::new();
    for (kind, command) in flags.into_iter().flat_map(|(kind, all)| all.iter().map(move |one| (kind, one))) {
        let mut taken =
            Engine::all().iter().map(|engine| engine.name).chain(added.iter().map(Contestant::name));
        if taken.any(|name| name == command.name) || ablated_method(&command.name).is_some() {
            return Err(Error::Usage(format!(
                "there already is an engine {:?}; choose another name",
                command.name
            )));
        }
        added.push(external(kind, command)?);
    }
    Ok(added)
}

/// The engines that the flags select, in the order in which they run.
pub(super) fn select(options: &Options) -> Result<Vec<Contestant>, Error> {
    let mut selected = chosen(options)?;
    if options.ablate {
        selected.push(Contestant::BuiltIn(Engine::named(Engine::DEFAULT)?));
        selected.extend(ablated());
    }
    // An engine may have been named twice, or by both of its names.
    let namesakes = gathered(selected, |contestant| contestant.name().to_owned());
    Ok(namesakes.into_iter().map(|mut same| same.swap_remove(0)).collect())
}

fn ablated() -> impl Iterator<Item = Contestant> {
    Method::ALL.iter().map(|&method| Contestant::Ablated { name: ablated_engine(method), method })
}

/// The engines that `--engine` names, or else the default and the added ones.
fn chosen(options: &Options) -> Result<Vec<Contestant>, Error> {
    let added = added(options)?;
    if options.engines.is_empty() {
        let defaults =
            Engine::all().iter().filter(|engine| engine.is_default && engine.missing_feature().is_none());
        return Ok(defaults.map(Contestant::BuiltIn).chain(added).collect());
    }
    for name in added.iter().map(Contestant::name).filter(|&name| !options.engines.iter().any(|e| e == name))
    {
        note(format_args!("note: {name:?} does not run, since no --engine names it"));
    }
    let others: Vec<Contestant> = added.into_iter().chain(ablated()).collect();
    let named = |name: &String| match others.iter().find(|contestant| contestant.name() == name) {
        Some(contestant) => Ok(contestant.clone()),
        None => Ok(Contestant::BuiltIn(Engine::named(name)?)),
    };
    options.engines.iter().map(named).collect()
}

fn external(kind: ExternalKind, NamedCommand { name, words }: &NamedCommand) -> Result<Contestant, Error> {
    let (program, arguments) = (&words[0], &words[1..]);
    let executable: PathBuf = which::which(program).map_err(|_| {
        Error::Usage(format!(
            "engine {name:?}: there is no executable {program:?} (commands run without a shell)"
        ))
    })?;
    let mut argument_sha256 = BTreeMap::new();
    for argument in arguments.iter().filter(|argument| is_program(Path::new(argument))) {
        argument_sha256.insert(argument.clone(), sha256_of_file(Path::new(argument))?);
    }
    let table = (kind == ExternalKind::FznSolver).then(|| table_for(&executable, arguments)).transpose();
    let table = table.map_err(|cause| Error::Usage(format!("engine {name:?}: in {{fzn:…}}, {cause}")))?;
    let record = External {
        name: name.clone(),
        kind,
        command: words.clone(),
        table: table.map(|table| table.to_string()),
        executable: executable.to_string_lossy().into_owned(),
        executable_sha256: sha256_of_file(&executable)?,
        argument_sha256,
    };
    let command = std::iter::once(executable.into()).chain(arguments.iter().map(OsString::from)).collect();
    Ok(Contestant::External { record, command })
}

/// How to state tables for a FlatZinc solver: as a `{fzn:PREDICATE}` among its arguments says, or else as suits it.
fn table_for(executable: &Path, arguments: &[String]) -> Result<Table, BadPredicate> {
    let named = arguments.iter().find_map(|word| Some(word.split_once("{fzn:")?.1.split_once('}')?.0));
    let known = TABLE_PREDICATES.iter().find(|(solver, _)| executable.ends_with(solver));
    named.or(known.map(|&(_, predicate)| predicate)).map_or(Ok(Table::Element), str::parse)
}

fn is_program(path: &Path) -> bool {
    let is_script =
        path.extension().is_some_and(|extension| SCRIPT_EXTENSIONS.iter().any(|&e| extension == e));
    fs::metadata(path)
        .is_ok_and(|file| file.is_file() && (is_script || file.permissions().mode() & 0o111 != 0))
}
