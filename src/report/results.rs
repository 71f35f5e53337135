//! The tables of `wangbench report`.

use super::comparison::{Report, Row};
use super::document::{Document, Table};
use super::group::{Clock, IntervalColumn};
use super::quantity::{duration, duration_range, factor, memory};
use super::{ablation, losses, setup, summary, trust, variants};
use crate::picture::text::{grouped, listed, rounded, shortened};
use crate::records::{ProblemKind, distinct, gathered, median};

/// In smaller regions, memory per cell would measure only the size of an empty process.
const CELLS_FOR_BYTES_PER_CELL: u64 = 1_000_000;
/// The most of a message that the table of failures shows.
const MESSAGE_CHARACTERS: usize = 200;

impl Report<'_> {
    /// The warnings, the summary, the tables of every case and the notes that explain them.
    pub fn tables(&self) -> Document {
        let mut document = self.opening();
        self.add_details(&mut document);
        document
    }

    /// What a reader must see first.
    pub(super) fn opening(&self) -> Document {
        let mut document = Document::default();
        document.paragraph(&setup::summary(&self.campaign.sources));
        document.list("Warnings", self.campaign.warnings());
        if self.options.clock != Clock::Cpu && self.rows().any(|row| row.group.waited() > 0) {
            document.advice("To leave the waiting out, compare CPU times with --clock cpu, or run again on a quiet machine.");
        }
        if self.scopes.is_empty() {
            document.paragraph("There are no samples.");
        }
        summary::add(self, &mut document);
        document.table("Wrong answers and errors", self.failures_table());
        losses::add(self, &mut document);
        ablation::add(self, &mut document);
        document
    }

    pub(super) fn add_details(&self, document: &mut Document) {
        for (scope, rows) in &self.scopes {
            document.table(&format!("Scope {scope}{}", self.ratios_to(rows.iter())), self.scope_table(rows));
        }
        document.table("Symmetric variants", variants::table(self));
        document.list("Notes", &self.notes());
    }

    fn scope_table(&self, rows: &[Row]) -> Table {
        let clock = self.options.clock;
        let intervals = IntervalColumn::new(rows.iter().filter_map(|row| row.ratio));
        let numbers = [
            "Done",
            "Waited",
            "Median",
            "Range",
            "Solver process",
            "ns/cell",
            "Peak RSS",
            "B/cell",
            "Decisions",
            "Conflicts",
            "Ratio",
            &intervals.header(),
        ];
        let mut table = Table::new(Some("Case"), &["Engine", "Result"], &numbers).with_remarks("Answered by");
        for rows in rows
            .chunk_by(|one, other| one.group.case() == other.group.case())
            .filter(|rows| self.lists(rows[0].group))
        {
            let size = rows
                .iter()
                .find_map(|row| row.group.cells())
                .map(|cells| format!(" ({} cells)", grouped(cells)));
            let title = format!("{}{}", rows[0].group.case(), size.unwrap_or_default());
            let baseline = rows.iter().find(|row| row.ratio.is_some()).and_then(|row| row.baseline(clock));
            for &Row { group, ratio, .. } in rows {
                let times = group.times(clock);
                let range = times.iter().min().zip(times.iter().max()).filter(|_| times.len() > 1);
                let (time, rss) = (median(times.iter().copied()), median(group.peak_rss_kib()));
                let cells = group.cells().filter(|_| group.problem() == ProblemKind::WangRegion);
                let per_cell =
                    |amount: Option<u64>, unit: f64| Some(rounded(amount? as f64 * unit / cells? as f64));
                let is_one_solve = clock == Clock::Elapsed || group.first().iterations == 1;
                let is_baseline = baseline.is_some_and(|baseline| baseline.engine() == group.engine());
                let cells = [
                    Some(group.engine().to_owned()),
                    Some(group.outcome()),
                    Some(group.completed_count()),
                    (group.waited() > 0).then(|| group.waited().to_string()),
                    time.map(duration),
                    range.map(|(&least, &most)| duration_range(least, most)),
                    group.solver_process_ns().map(duration),
                    per_cell(time, 1.0).filter(|_| is_one_solve),
                    rss.map(memory),
                    per_cell(rss, 1024.0).filter(|_| cells >= Some(CELLS_FOR_BYTES_PER_CELL)),
                    group.decisions().filter(|_| self.options.counts).map(grouped),
                    group.conflicts().filter(|_| self.options.counts).map(grouped),
                    ratio.map(|ratio| factor(ratio.of_medians)).or_else(|| is_baseline.then(|| "1".into())),
                    Some(intervals.cell(ratio)),
                    group.answered_by().map(str::to_owned),
                ];
                table.row(&title, cells.map(Option::unwrap_or_default));
            }
        }
        table
    }

    /// Ignores the options: no choice of rows may hide a wrong answer.
    fn failures_table(&self) -> Table {
        let mut table = Table::new(None, &["Case", "Engine", "Scope", "Status", "First message"], &[]);
        for group in &self.campaign.groups {
            for (status, count) in group.statuses().filter(|(status, _)| status.is_fault()) {
                let message = group
                    .samples
                    .iter()
                    .filter(|sample| sample.status == status)
                    .find_map(|sample| sample.message.as_deref());
                let (case, engine, scope) = group.key();
                let cells = [
                    case,
                    engine,
                    scope.name(),
                    &format!("{count} {status}"),
                    &shortened(message.unwrap_or_default(), MESSAGE_CHARACTERS),
                ];
                table.row("", cells.map(str::to_owned));
            }
        }
        for alike in gathered(&self.campaign.failed_proofs, |&proof| (&proof.case, proof.status)) {
            let message = alike.iter().find_map(|proof| proof.message.as_deref());
            let cells = [
                alike[0].case.clone(),
                "--certify".into(),
                "proof".into(),
                format!("{} {}", alike.len(), alike[0].status),
                shortened(message.unwrap_or_default(), MESSAGE_CHARACTERS).to_string(),
            ];
            table.row("", cells);
        }
        table
    }

    fn notes(&self) -> Vec<String> {
        let any = |holds: &dyn Fn(&Row) -> bool| self.rows().any(holds);
        let clock = self.options.clock;
        let direct = self.rows().filter(|row| row.group.problem() == ProblemKind::Cm13Direct);
        let direct = listed(distinct(direct.map(|row| row.group.engine())));
        let notes = [
            (any(&|_| true), format!("Times are by {}. Peak RSS is the median for the whole process.", clock.description())),
            (
                any(&|row| row.group.times(clock).len() < row.group.completed().count()),
                format!("Some samples have no time by the {}, and their groups get no ratio.", clock.name()),
            ),
            (
                any(&|row| row.ratio.is_some_and(|ratio| ratio.interval.is_none())),
                "A ratio without an interval has too few samples: one between two engines needs seven a side.".into(),
            ),
            (
                any(&|row| !row.group.is_solved()),
                "A group with an incomplete sample gets no ratio. Its median covers only the completed samples, and so is too low.".into(),
            ),
            (
                any(&|row| row.group.waited() > 0),
                "Waited counts the samples that spent over a fifth of their time, and over 2 ms, off the CPU.".into(),
            ),
            (
                self.baselines.len() > 1,
                "On each case the baseline, marked 1, is the fastest of its engines that solved it. A case on which they were not all run gets no ratio.".into(),
            ),
            (
                self.options.counts,
                "Decisions and conflicts are medians for one iteration, from the engines that count them.".into(),
            ),
            (!direct.is_empty(), format!("The formula itself, not its region, is decided by {direct}. There is no ratio between the two problems.")),
            (
                any(&|row| row.group.solver_process_ns().is_some()),
                "Solver process is the median time of a DIMACS or FlatZinc solver alone, without encoding, writing the file and verification.".into(),
            ),
            (self.campaign.sources.len() > 1, "Engines are compared only within one run or shard.".into()),
            (
                any(&|row| row.group.base_case() != row.group.case()),
                "The variants of a case count as one case in a geometric mean. Their spread is the slowest median over the fastest.".into(),
            ),
        ];
        let notes = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note));
        notes
            .chain(setup::moves(&self.campaign.sources))
            .chain(trust::notes(self.rows().map(|row| row.group)))
            .collect()
    }
}
