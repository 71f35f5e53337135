//! The headline figures: how many cases each engine solved, and its ratios over all cases.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::comparison::{Report, Row};
use super::document::{Document, Table};
use super::group::Clock;
use super::quantity::factor;
use crate::records::{ProblemKind, gathered};

/// One engine's rows in one scope.
struct Standing<'r, 'a> {
    rows: Vec<&'r Row<'a>>,
    /// `None` for a discredited engine.
    solved: Option<usize>,
    /// Over the common cases, by the report's clock and by the other.
    means: [Option<f64>; 2],
}

/// Adds a row for each scope and engine, those that solved most first.
pub(super) fn add(report: &Report, document: &mut Document) {
    let other_clock = format!("By {}", report.options.clock.other().name());
    let numbers = [
        "Solved",
        "Only baseline",
        "Only engine",
        "Slower on",
        "Common cases",
        "Geometric mean",
        &other_clock,
        "Lowest",
        "Highest",
    ];
    let mut table = Table::new(Some("Scope"), &["Engine"], &numbers).with_remarks("Remark");
    let scopes: Vec<_> = report.headline_scopes().collect();
    let all_rows = || scopes.iter().flat_map(|(_, rows)| rows);
    for (scope, rows) in &scopes {
        let common = common_cases(rows);
        for standing in standings(report, rows, &common) {
            table.row(scope.name(), standing.cells(report, common.len()));
        }
    }
    document.table(&format!("Summary{}", report.ratios_to(all_rows())), table);
    if all_rows().any(|row| row.ratio.is_some()) {
        document.paragraph(&format!(
            "A ratio is the engine's median time over that of {}: below 1, the engine is faster. A case is solved if \
             all its samples completed. Every mean of a scope covers the same common cases, those solved by the baseline \
             and by each engine that has a ratio. Lowest and Highest cover all cases \
             that the engine and the baseline both solved.",
            report.baseline_name()
        ));
        if scopes.iter().any(|(_, rows)| is_narrowed(rows)) {
            document
                .advice("To widen the common cases, leave an engine out by naming the others with --engine.");
        }
    }
}

/// The cases on which every engine that has any ratio has one.
fn common_cases<'a>(rows: &[Row<'a>]) -> FxHashSet<&'a str> {
    let compared = rows.iter().filter(|row| row.ratio.is_some()).map(|row| row.group);
    let engines: FxHashSet<&str> = compared.clone().map(|group| group.engine()).collect();
    let mut ratios: FxHashMap<&str, usize> = FxHashMap::default();
    compared.for_each(|group| *ratios.entry(group.case()).or_default() += 1);
    ratios.into_iter().filter(|&(_, count)| count == engines.len()).map(|(case, _)| case).collect()
}

/// Whether some case has a ratio, but is not a common one.
fn is_narrowed(rows: &[Row]) -> bool {
    let common = common_cases(rows);
    rows.iter().any(|row| row.ratio.is_some() && !common.contains(row.group.case()))
}

fn standings<'r, 'a>(
    report: &Report,
    rows: &'r [Row<'a>],
    common: &FxHashSet<&str>,
) -> Vec<Standing<'r, 'a>> {
    let clocks = [report.options.clock, report.options.clock.other()];
    let standing = |rows: Vec<&'r Row<'a>>| {
        let shared = Vec::from_iter(rows.iter().copied().filter(|row| common.contains(row.group.case())));
        let solved = rows.iter().filter(|row| row.group.is_solved()).count();
        Standing {
            solved: (!rows[0].group.is_discredited).then_some(solved),
            means: clocks.map(|clock| mean_by_case(&shared, clock).filter(|_| shared.len() == common.len())),
            rows,
        }
    };
    let mut standings = Vec::from_iter(gathered(rows, |row| row.group.engine()).into_iter().map(standing));
    let rank = |standing: &Standing| {
        let group = standing.rows[0].group;
        (group.is_discredited, group.problem(), Reverse(standing.solved))
    };
    let mean = |standing: &Standing| standing.means[0].unwrap_or(1.0);
    standings.sort_by(|one, other| rank(one).cmp(&rank(other)).then(mean(one).total_cmp(&mean(other))));
    standings
}

impl Standing<'_, '_> {
    fn cells(&self, report: &Report, common_cases: usize) -> [String; 11] {
        let group = self.rows[0].group;
        let compared = self.rows.iter().filter(|row| !row.rivals.is_empty());
        let count = |holds: &dyn Fn(&Row) -> bool| {
            let count = compared.clone().filter(|row| holds(row)).count();
            (count > 0).then(|| count.to_string())
        };
        let baseline_solved = |row: &Row| row.rivals.iter().any(|rival| rival.is_solved());
        let [lowest, highest] = extreme_ratios(&self.rows)
            .map(|extreme| extreme.map(|(ratio, case)| format!("{} ({case})", factor(ratio))));
        let remark = if group.is_discredited {
            "gave a wrong answer"
        } else if report.baselines.contains(&group.engine())
            && report.rows().any(|row| !row.rivals.is_empty())
        {
            "baseline"
        } else if group.problem() == ProblemKind::Cm13Direct {
            "formula only"
        } else {
            ""
        };
        let cells = [
            Some(group.engine().to_owned()),
            self.solved.map(|solved| format!("{solved} of {}", self.rows.len())),
            count(&|row| baseline_solved(row) && !row.group.is_solved()),
            count(&|row| !baseline_solved(row) && row.group.is_solved()),
            count(&|row| row.ratio.is_some_and(|ratio| ratio.of_medians > 1.0)),
            lowest.is_some().then(|| common_cases.to_string()),
            self.means[0].map(factor),
            self.means[1].map(factor),
            lowest,
            highest,
            Some(remark.to_owned()),
        ];
        cells.map(Option::unwrap_or_default)
    }
}

/// The geometric mean of the ratios, in which a case and its variants weigh as one. It is `None` unless
/// every row has a ratio by this clock.
pub(super) fn mean_by_case(rows: &[&Row], clock: Clock) -> Option<f64> {
    let mean_of_variants = |variants: &Vec<&&Row>| {
        geometric_mean(variants.iter().map(|row| Some(row.group.ratio_to(&row.rivals, clock)?.of_medians)))
    };
    geometric_mean(gathered(rows, |row| row.group.base_case()).iter().map(mean_of_variants))
}

pub(super) fn geometric_mean(values: impl ExactSizeIterator<Item = Option<f64>>) -> Option<f64> {
    let count = values.len();
    let sum_of_logarithms: f64 = values.map(|value| value.map(f64::ln)).sum::<Option<f64>>()?;
    (count > 0).then(|| (sum_of_logarithms / count as f64).exp())
}

/// The lowest and the highest ratio, each with its case.
pub(super) fn extreme_ratios<'a>(rows: &[&Row<'a>]) -> [Option<(f64, &'a str)>; 2] {
    let ratios = rows.iter().filter_map(|row| Some((row.ratio?.of_medians, row.group.case())));
    let order = |one: &(f64, &str), other: &(f64, &str)| one.0.total_cmp(&other.0);
    [ratios.clone().min_by(order), ratios.max_by(order)]
}
