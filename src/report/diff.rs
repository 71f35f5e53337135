//! Two campaigns side by side.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::campaign::Campaign;
use super::document::{Document, Table};
use super::group::{Clock, Group, IntervalColumn, Ratio};
use super::quantity::{duration, factor};
use super::{setup, trust};
use crate::picture::text::listed;
use crate::records::{Scope, counterpart, distinct, gathered, median};

/// One case, engine and scope, as either side has it.
struct Pair<'a> {
    /// The new group if there is one, and else the old.
    latest: &'a Group,
    old: Option<&'a Group>,
    new: Option<&'a Group>,
    ratio: Option<Ratio>,
    /// The engine gave a wrong answer on some case, on either side.
    is_discredited: bool,
}

impl Pair<'_> {
    fn verdict(&self) -> &'static str {
        let (old, new) = match (self.old, self.new) {
            (Some(old), Some(new)) => (old, new),
            (Some(_), None) => return "only in old",
            (None, _) => return "only in new",
        };
        let statuses = |group: &Group| Vec::from_iter(group.statuses().map(|(status, _)| status));
        match self.ratio.map(|ratio| ratio.interval) {
            _ if !old.has_job_of(new) => "input or problem changed",
            _ if statuses(old) != statuses(new) => "status changed",
            _ if self.is_discredited => "engine gave a wrong answer",
            None if old.is_solved() => "no time by this clock",
            None => "incomplete",
            Some(None) => "no evidence (too few samples)",
            Some(Some(interval)) if interval.high < 1.0 => "faster",
            Some(Some(interval)) if interval.low > 1.0 => "slower",
            Some(Some(_)) => "no evidence",
        }
    }

    /// What `describe` says of both sides: `SAT`, or `SAT → TIMEOUT`.
    fn change(&self, describe: impl Fn(&Group) -> String) -> String {
        distinct(self.old.into_iter().chain(self.new).map(describe)).join(" → ")
    }
}

/// Lists every way in which the two are not a controlled comparison, and then says for each case,
/// engine and scope whether `new` is faster or slower than `old`, or has another status.
pub fn diff(old: &Campaign, new: &Campaign, clock: Clock) -> Document {
    let mut document = Document::default();
    let mut ways = setup::uncontrolled(&old.sources, &new.sources);
    for (side, campaign) in [("old", old), ("new", new)] {
        ways.extend(campaign.warnings().iter().map(|warning| format!("In the {side} records: {warning}")));
    }
    if ways.is_empty() {
        document.paragraph("The two runs record the same build, machine, load, inputs and settings.");
    }
    document.list("Not a controlled comparison, unless this is the one thing under study", &ways);

    let contradicted = contradicted_engines(old, new);
    let contradictions = contradicted.iter().map(|engine| {
        format!("On one side {engine} answered UNSAT for an input that has a verified witness on the other, so it gets no ratio.")
    });
    document.list("Wrong answers", &Vec::from_iter(contradictions));
    let known_wrong = old.discredited.iter().chain(&new.discredited).map(|engine| counterpart(engine));
    let pairs = pairs(old, new, &known_wrong.chain(contradicted).collect(), clock);
    for &scope in Scope::ALL {
        let pairs: Vec<&Pair> = pairs.iter().filter(|pair| pair.latest.scope() == scope).collect();
        document.table(&format!("Scope {scope}"), scope_table(&pairs, clock));
    }
    let verdicts = gathered(pairs.iter().map(Pair::verdict), |&verdict| verdict);
    let tally = listed(verdicts.iter().map(|alike| format!("{} {}", alike.len(), alike[0])));
    let mut notes = vec![
        format!("Groups: {}.", if tally.is_empty() { "none" } else { &tally }),
        format!("Times are medians by {}.", clock.description()),
        "Faster or slower means that the interval leaves out 1. Chance alone does that to as many as one unchanged \
         group in twenty, and a machine that drifted between the runs to more."
            .into(),
    ];
    notes.extend(trust::notes(old.groups.iter().chain(&new.groups)));
    document.list("Notes", &notes);
    document.advice("To rule out drift, interleave both builds in one run with --worker.");
    document
}

/// The engines whose UNSAT is shown to be wrong only by the other side.
fn contradicted_engines<'a>(old: &'a Campaign, new: &'a Campaign) -> BTreeSet<&'a str> {
    let witnesses = old.witnesses.clone().joined(&new.witnesses);
    (old.groups.iter().chain(&new.groups))
        .filter(|group| group.samples.iter().any(|sample| witnesses.refuter_of(sample).is_some()))
        .map(Group::counterpart)
        .collect()
}

/// The old group for each new one. Another runner has other names for engines, and a file may have moved,
/// so what has no namesake is matched more loosely.
fn partners<'a>(old: &'a Campaign, new: &'a Campaign) -> Vec<Option<&'a Group>> {
    type Key = fn(&Group) -> (&str, &str, Scope);
    let keys: [Key; 3] = [
        Group::key,
        |group| (&group.first().input_sha256, group.counterpart(), group.scope()),
        |group| (group.case(), group.counterpart(), group.scope()),
    ];
    let mut partners = vec![None; new.groups.len()];
    let mut taken = FxHashSet::default();
    for key in keys {
        let free = old.groups.iter().rev().filter(|old| !taken.contains(&old.key()));
        let mut free: FxHashMap<_, &Group> = free.map(|old| (key(old), old)).collect();
        for (new, partner) in new.groups.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
            *partner = free.remove(&key(new));
            taken.extend(partner.map(Group::key));
        }
    }
    partners
}

fn pairs<'a>(
    old: &'a Campaign,
    new: &'a Campaign,
    discredited: &BTreeSet<&str>,
    clock: Clock,
) -> Vec<Pair<'a>> {
    let partners = partners(old, new);
    let paired: FxHashSet<_> = partners.iter().flatten().map(|old| old.key()).collect();
    let pair = |latest: &'a Group, old: Option<&'a Group>, new: Option<&'a Group>| {
        let is_discredited = discredited.contains(latest.counterpart());
        let ratio =
            old.zip(new).filter(|_| !is_discredited).and_then(|(old, new)| new.ratio_to(&[old], clock));
        Pair { latest, old, new, ratio, is_discredited }
    };
    let kept = new.groups.iter().zip(partners).map(|(new, old)| pair(new, old, Some(new)));
    let dropped =
        old.groups.iter().filter(|old| !paired.contains(&old.key())).map(|old| pair(old, Some(old), None));
    gathered(kept.chain(dropped), |pair| pair.latest.case()).into_iter().flatten().collect()
}

fn scope_table(pairs: &[&Pair], clock: Clock) -> Table {
    let intervals = IntervalColumn::new(pairs.iter().filter_map(|pair| pair.ratio));
    let numbers = ["Old", "New", "New/old", &intervals.header()];
    let mut table = Table::new(Some("Case"), &["Engine", "Result"], &numbers).with_remarks("Verdict");
    let time = |group: &Group| {
        let time = duration(median(group.times(clock))?);
        Some(if group.is_solved() { time } else { format!("{time} ({})", group.completed_count()) })
    };
    for pair in pairs {
        let cells = [
            pair.change(|group| group.engine().to_owned()),
            pair.change(Group::outcome),
            pair.old.and_then(time).unwrap_or_default(),
            pair.new.and_then(time).unwrap_or_default(),
            pair.ratio.map(|ratio| factor(ratio.of_medians)).unwrap_or_default(),
            intervals.cell(pair.ratio),
            pair.verdict().to_owned(),
        ];
        table.row(&pair.change(|group| group.case().to_owned()), cells);
    }
    table
}
