//! The cases on which the engine under study is beaten, which a mean would hide.

use super::comparison::{Report, Row};
use super::document::{Document, Table};
use super::group::{Clock, Group, IntervalColumn, Ratio, fastest};
use super::quantity::{duration, factor};
use crate::records::gathered;

/// A case that `winner` solved, and `loser` solved more slowly or not at all.
struct Loss<'a> {
    loser: &'a Group,
    winner: &'a Group,
    ratio: Option<Ratio>,
}

impl<'a> Loss<'a> {
    fn of(loser: &'a Group, rivals: &[&'a Group], clock: Clock) -> Option<Self> {
        let (winner, ratio) = (fastest(rivals, clock)?, loser.ratio_to(rivals, clock));
        let is_lost = !loser.is_solved() || ratio.is_some_and(|ratio| ratio.of_medians > 1.0);
        is_lost.then_some(Self { loser, winner, ratio })
    }

    fn size(&self) -> f64 {
        self.ratio.map_or(f64::INFINITY, |ratio| ratio.of_medians)
    }
}

/// Adds the losses, each engine's worst first. Whoever names a baseline studies the other engines; the
/// default baseline is itself the one under study.
pub(super) fn add(report: &Report, document: &mut Document) {
    let clock = report.options.clock;
    let studies_baseline = report.options.baseline.is_none() && report.options.further_baselines.is_empty();
    let mut losses = Vec::new();
    for (_, rows) in report.headline_scopes() {
        let compared = rows.iter().filter(|row| !row.rivals.is_empty());
        let mut found: Vec<Loss> = if studies_baseline {
            let cases = gathered(compared, |row| row.group.case());
            cases.iter().filter_map(|rows| loss_of_baseline(rows, clock)).collect()
        } else {
            compared.filter_map(|row| Loss::of(row.group, &row.rivals, clock)).collect()
        };
        found.sort_by(|one, other| other.size().total_cmp(&one.size()));
        losses.extend(gathered(found, |loss| loss.loser.engine()).into_iter().flatten());
    }

    let intervals = IntervalColumn::new(losses.iter().filter_map(|loss| loss.ratio));
    let numbers = ["Time", "Winner's time", "Slower by", &intervals.header()];
    let mut table = Table::new(Some("Scope"), &["Case", "Engine", "Beaten by"], &numbers);
    for Loss { loser, winner, ratio } in losses {
        let time = |group: &Group| group.ranked_time(clock).map_or_else(|| group.outcome(), duration);
        let cells = [
            loser.case().to_owned(),
            loser.engine().to_owned(),
            winner.engine().to_owned(),
            time(loser),
            time(winner),
            ratio.map(|ratio| factor(ratio.of_medians)).unwrap_or_default(),
            intervals.cell(ratio),
        ];
        table.row(loser.scope().name(), cells);
    }
    let preposition = if studies_baseline { "of" } else { "to" };
    document.table(&format!("Losses {preposition} {}", report.baseline_name()), table);
}

/// `rows` are those of one case, and have the one default baseline as their rival.
fn loss_of_baseline<'a>(rows: &[&Row<'a>], clock: Clock) -> Option<Loss<'a>> {
    Loss::of(rows[0].rivals[0], &Vec::from_iter(rows.iter().map(|row| row.group)), clock)
}
