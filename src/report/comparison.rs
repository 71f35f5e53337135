//! Which groups a report shows, and what each is held against.

use rustc_hash::FxHashMap;

use super::campaign::Campaign;
use super::group::{Clock, Group, Ratio, fastest};
use crate::picture::text::{listed, printable};
use crate::records::{ProblemKind, Scope, ablated_method, counterpart};

/// The baseline, unless another is asked for or the run lacks it.
const USUAL_BASELINE: &str = "native-optimized";

/// What a report covers, and how it compares.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Options {
    /// Which time to show and compare
    #[arg(long, value_enum, default_value_t)]
    pub clock: Clock,
    /// The engine whose time divides every other's. The default is `native-optimized`, or else the first
    /// region engine.
    #[arg(skip)]
    pub baseline: Option<String>,
    /// Engines that stand in for the baseline on each case where they are faster.
    #[arg(skip)]
    pub further_baselines: Vec<String>,
    /// Show only this engine (repeatable)
    #[arg(long = "engine", value_name = "ENGINE")]
    pub engines: Vec<String>,
    /// Show only this scope
    #[arg(long)]
    pub scope: Option<Scope>,
    /// Give cases named CASE@VARIANT no rows of their own; the summary tables still count them
    #[arg(long)]
    pub fold_variants: bool,
    /// Also show each engine's decisions and conflicts
    #[arg(long)]
    pub counts: bool,
}

/// An option names something that the records do not hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{flag} {name:?} has no samples in these records, which have: {}", printable(.available))]
pub struct NotInRecords {
    flag: &'static str,
    name: String,
    available: String,
}

/// A campaign, seen through [`Options`].
#[derive(Clone, Debug)]
pub struct Report<'a> {
    pub(super) campaign: &'a Campaign,
    pub(super) options: Options,
    /// On each case, the baseline is the fastest of these engines. None of them is discredited.
    pub(super) baselines: Vec<&'a str>,
    /// The rows of each scope that has any.
    pub(super) scopes: Vec<(Scope, Vec<Row<'a>>)>,
}

/// A group, held against the baseline on the same case and scope.
#[derive(Clone, Debug)]
pub(super) struct Row<'a> {
    pub group: &'a Group,
    /// The group of each baseline engine. It is empty if this is one of them or is discredited, and
    /// unless all of them did the same job in the same run.
    pub rivals: Vec<&'a Group>,
    pub ratio: Option<Ratio>,
}

impl<'a> Row<'a> {
    /// The rival that the ratio divides by.
    pub fn baseline(&self, clock: Clock) -> Option<&'a Group> {
        fastest(&self.rivals, clock)
    }
}

impl<'a> Report<'a> {
    /// Computes every ratio that the protocol allows.
    pub fn new(campaign: &'a Campaign, options: &Options) -> Result<Self, NotInRecords> {
        let engines = campaign.engines();
        let chosen = find_all(&engines, "--engine", &options.engines)?;
        let asked =
            find_all(&engines, "--baseline", options.baseline.iter().chain(&options.further_baselines))?;
        let is_shown =
            |engine: &str| chosen.is_empty() || chosen.contains(&engine) || asked.contains(&engine);
        let shown = campaign.groups.iter().filter(|group| is_shown(group.engine()));
        let mut baselines = asked.clone();
        if asked.is_empty() {
            baselines.extend(usual_baseline(shown.clone()));
        }
        baselines.retain(|&engine| !campaign.discredited.contains(engine));

        let by_key: FxHashMap<_, &Group> = campaign.groups.iter().map(|group| (group.key(), group)).collect();
        let row = |group: &'a Group| {
            let rival = |&engine: &&str| {
                let rival = by_key.get(&(group.case(), engine, group.scope())).copied();
                rival.filter(|rival| rival.run == group.run && rival.has_job_of(group))
            };
            let is_compared = !group.is_discredited && !baselines.contains(&group.engine());
            let rivals: Option<Vec<&Group>> = baselines.iter().map(rival).collect();
            let rivals = rivals.filter(|_| is_compared).unwrap_or_default();
            Row { group, ratio: group.ratio_to(&rivals, options.clock), rivals }
        };
        let rows = |&scope: &Scope| {
            (scope, Vec::from_iter(shown.clone().filter(|group| group.scope() == scope).map(row)))
        };
        let mut scopes: Vec<_> = Scope::ALL.iter().map(rows).filter(|(_, rows)| !rows.is_empty()).collect();
        if let Some(wanted) = options.scope {
            let available = listed(scopes.iter().map(|(scope, _)| scope));
            scopes.retain(|&(scope, _)| scope == wanted);
            if scopes.is_empty() {
                return Err(NotInRecords { flag: "--scope", name: wanted.to_string(), available });
            }
        }
        Ok(Self { campaign, options: options.clone(), baselines, scopes })
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &Row<'a>> + Clone {
        self.scopes.iter().flat_map(|(_, rows)| rows)
    }

    /// The rows of each scope that count in the summary, the losses and the plots. The engines of an ablation
    /// would crowd those, so they have a table of their own and count only if an option names them.
    pub(super) fn headline_scopes(&self) -> impl Iterator<Item = (Scope, Vec<Row<'a>>)> {
        let counts = |row: &&Row| {
            let engine = row.group.engine();
            ablated_method(engine).is_none()
                || self.baselines.contains(&engine)
                || self.options.engines.iter().any(|named| named == engine)
        };
        self.scopes.iter().map(move |(scope, rows)| (*scope, rows.iter().filter(counts).cloned().collect()))
    }

    /// Whether a group has a row of its own in tables and in the plot of samples.
    pub(super) fn lists(&self, group: &Group) -> bool {
        !self.options.fold_variants || group.base_case() == group.case()
    }

    /// `wang-z3`, or `the faster of wang-z3 and wang-kissat`.
    pub(super) fn baseline_name(&self) -> String {
        match &self.baselines[..] {
            [] => "the baseline".into(),
            [only] => (*only).into(),
            [one, other] => format!("the faster of {one} and {other}"),
            [others @ .., last] => format!("the fastest of {} and {last}", others.join(", ")),
        }
    }

    /// `, ratios to wang-z3`, for the heading above `rows` if they have any.
    pub(super) fn ratios_to<'r>(&self, mut rows: impl Iterator<Item = &'r Row<'r>>) -> String {
        let has_ratio = rows.any(|row| row.ratio.is_some());
        if has_ratio { format!(", ratios to {}", self.baseline_name()) } else { String::new() }
    }
}

/// The engines that a flag names, each once.
fn find_all<'a, 'n>(
    engines: &[&'a str],
    flag: &'static str,
    names: impl IntoIterator<Item = &'n String>,
) -> Result<Vec<&'a str>, NotInRecords> {
    let mut found = Vec::new();
    for name in names {
        let missing = || NotInRecords { flag, name: name.clone(), available: listed(engines) };
        let named = engines.iter().find(|&engine| engine == name);
        let in_same_role = || engines.iter().find(|engine| counterpart(engine) == counterpart(name));
        let engine = *named.or_else(in_same_role).ok_or_else(missing)?;
        found.extend((!found.contains(&engine)).then_some(engine));
    }
    Ok(found)
}

fn usual_baseline<'a>(shown: impl Iterator<Item = &'a Group>) -> Option<&'a str> {
    let fit = shown.filter(|group| group.problem() == ProblemKind::WangRegion && !group.is_discredited);
    fit.min_by_key(|group| group.counterpart() != USUAL_BASELINE).map(Group::engine)
}
