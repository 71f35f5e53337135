//! A report as CSV, for spreadsheets and scripts.

use super::comparison::{Report, Row};
use super::group::{Clock, Evidence};
use crate::picture::text::printable;
use crate::records::{Status, median};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

impl Report<'_> {
    /// A header, and a row for each case, engine and scope. Numbers are plain, and what is unknown is empty.
    pub fn csv(&self) -> String {
        let mut writer =
            csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
        let rows = self.rows().filter(|row| self.lists(row.group));
        for (index, fields) in rows.map(|row| fields(row, self.options.clock)).enumerate() {
            let headers =
                (index == 0).then(|| Vec::from_iter(fields.iter().map(|&(header, _)| header.to_owned())));
            let values = Vec::from_iter(fields.into_iter().map(|(_, value)| value.unwrap_or_default()));
            for record in headers.into_iter().chain([values]) {
                writer.write_record(record).expect("every row has the same fields");
            }
        }
        String::from_utf8(writer.into_inner().expect("it writes to memory")).expect("every field is text")
    }
}

/// Each column's header, with this row's value.
fn fields(row: &Row, clock: Clock) -> Vec<(&'static str, Option<String>)> {
    fn plain(value: Option<impl ToString>) -> Option<String> {
        value.map(|value| value.to_string())
    }
    let group = row.group;
    let (times, interval) = (group.times(clock), row.ratio.and_then(|ratio| ratio.interval));
    let count = |status| plain(Some(group.samples.iter().filter(|sample| sample.status == status).count()));
    let answer = [Status::Sat, Status::Unsat].into_iter().find(|&status| group.has(status));
    let has_ratio = row.ratio.is_some();
    vec![
        ("case", Some(as_text(group.case()))),
        ("engine", Some(as_text(group.engine()))),
        ("scope", plain(Some(group.scope()))),
        ("problem", plain(Some(group.problem()))),
        ("answer", plain(answer)),
        ("unsat_evidence", plain(group.evidence.map(Evidence::name))),
        ("solved", plain((!group.is_discredited).then_some(u8::from(group.is_solved())))),
        ("engine_was_wrong", plain(Some(u8::from(group.is_discredited)))),
        ("samples", plain(Some(group.samples.len()))),
        ("completed_samples", plain(Some(group.completed().count()))),
        ("timeouts", count(Status::Timeout)),
        ("memouts", count(Status::Memout)),
        ("unknowns", count(Status::Unknown)),
        ("wrong", count(Status::Wrong)),
        ("errors", count(Status::Error)),
        ("clock", plain(Some(clock.spelling()))),
        ("median_ns", plain(median(times.iter().copied()))),
        ("min_ns", plain(times.iter().min())),
        ("max_ns", plain(times.iter().max())),
        ("median_process_wall_ns", plain(median(group.times(Clock::Process)))),
        ("median_solver_process_ns", plain(group.solver_process_ns())),
        ("median_peak_rss_kib", plain(median(group.peak_rss_kib()))),
        ("cells", plain(group.cells())),
        ("decisions", plain(group.decisions())),
        ("conflicts", plain(group.conflicts())),
        ("baseline", row.baseline(clock).filter(|_| has_ratio).map(|baseline| as_text(baseline.engine()))),
        ("ratio", plain(row.ratio.map(|ratio| ratio.of_medians))),
        ("ratio_low", plain(interval.map(|interval| interval.low))),
        ("ratio_high", plain(interval.map(|interval| interval.high))),
        ("ratio_level", plain(interval.map(|interval| (interval.level * 1e6).floor() / 1e6))),
        ("input_sha256", Some(as_text(&group.first().input_sha256))),
        ("median_process_cpu_ns", plain(median(group.times(Clock::Cpu)))),
        ("waited_samples", plain(Some(group.waited()))),
        ("answered_by", group.answered_by().map(as_text)),
    ]
}

/// `name`, behind an apostrophe if a spreadsheet would read it as a formula, number, date or truth value.
/// A name that starts with an apostrophe gets another, so a script can always drop the first.
fn as_text(name: &str) -> String {
    let name = printable(name);
    let plain = name.trim().to_lowercase();
    let is_formula = plain.starts_with(['=', '+', '-', '@', '#', '\'', '＝', '＋', '－', '＠']);
    let is_part_of_value = |word: &str| {
        let is_month = word.len() >= 3 && MONTHS.iter().any(|month| month.starts_with(word));
        let is_suffix =
            !plain.starts_with(char::is_alphabetic) && ["e", "t", "z", "a", "p", "am", "pm"].contains(&word);
        word.is_empty() || is_month || is_suffix
    };
    let is_value = plain.contains(char::is_numeric)
        && !plain.contains('_')
        && plain.split(|character: char| !character.is_alphabetic()).all(is_part_of_value);
    if is_formula || is_value || plain == "true" || plain == "false" { format!("'{name}") } else { name }
}
