//! What each method of the optimized solver is worth, from a run of `compare --ablate`.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::comparison::Report;
use super::document::{Document, Table};
use super::group::{Clock, Group};
use super::quantity::factor;
use super::summary::geometric_mean;
use crate::engine::Engine;
use crate::picture::text::listed;
use crate::records::{ablated_method, gathered};

/// One case, solved with every method and without one.
#[derive(Clone, Copy)]
struct Trial<'a> {
    whole: &'a Group,
    ablated: &'a Group,
}

impl Trial<'_> {
    /// The time without the method over the time with it, if both solved the case.
    fn slowdown(&self, clock: Clock) -> Option<f64> {
        self.ablated.ratio_to(&[self.whole], clock).map(|ratio| ratio.of_medians)
    }

    fn is_lost(&self) -> bool {
        self.whole.is_solved() && !self.ablated.is_solved()
    }

    fn is_gained(&self) -> bool {
        !self.whole.is_solved() && self.ablated.is_solved()
    }
}

/// Adds a row for each scope and method, those that answer most first, and the cases that are lost without each.
pub(super) fn add(report: &Report, document: &mut Document) {
    let whole = report.campaign.groups.iter().filter(|group| group.engine() == Engine::DEFAULT);
    let whole: FxHashMap<_, &Group> =
        whole.map(|group| ((group.case(), group.scope(), group.run), group)).collect();
    let numbers = ["Answers", "Slowdown there", "Slowdown overall", "Lost", "Gained", "Worst slowdown"];
    let mut table = Table::new(Some("Scope"), &["Without"], &numbers).with_remarks("Who takes over");
    let mut losses = Vec::new();
    for (scope, rows) in &report.scopes {
        let trials = rows.iter().filter_map(|row| {
            let (ablated, method) = (row.group, ablated_method(row.group.engine())?);
            Some((method, Trial { whole: whole.get(&(ablated.case(), *scope, ablated.run))?, ablated }))
        });
        let mut methods: Vec<Ablation> = gathered(trials, |&(method, _)| method)
            .into_iter()
            .map(|trials| Ablation {
                method: trials[0].0,
                trials: trials.iter().map(|&(_, trial)| trial).collect(),
            })
            .collect();
        methods.sort_by_key(|ablation| Reverse(ablation.answered().count()));
        for ablation in methods {
            table.row(scope.name(), ablation.cells(report.options.clock));
            let lost = listed(
                ablation.trials.iter().filter(|trial| trial.is_lost()).map(|trial| trial.whole.case()),
            );
            losses.extend(
                (!lost.is_empty()).then(|| format!("Without {}, in {scope}: {lost}.", ablation.method)),
            );
        }
    }
    if !table.is_empty() {
        document.table(&format!("Ablation of {}", Engine::DEFAULT), table);
        document.paragraph(
            "Answers counts the cases that the method answers when all methods run. A slowdown is the time without the \
             method over the time with it, as a geometric mean over those cases or over all. It covers only the cases \
             that both solved: Lost counts those solved only with the method, and Gained those solved only without it.",
        );
        document.list("Cases lost in the ablation", &losses);
    }
}

/// The trials of one method in one scope.
struct Ablation<'a> {
    method: &'a str,
    trials: Vec<Trial<'a>>,
}

impl<'a> Ablation<'a> {
    /// The trials of the cases that the method answers.
    fn answered(&self) -> impl Iterator<Item = &Trial<'a>> {
        self.trials
            .iter()
            .filter(|trial| trial.whole.is_solved() && trial.whole.answered_by() == Some(self.method))
    }

    fn cells(&self, clock: Clock) -> [String; 8] {
        let mean = |trials: &mut dyn Iterator<Item = &Trial>| {
            let slowdowns: Vec<f64> = trials.filter_map(|trial| trial.slowdown(clock)).collect();
            geometric_mean(slowdowns.into_iter().map(Some)).map(factor)
        };
        let slowdowns =
            self.trials.iter().filter_map(|trial| Some((trial.slowdown(clock)?, trial.whole.case())));
        let worst = slowdowns.max_by(|one, other| one.0.total_cmp(&other.0));
        let mut successors =
            gathered(self.answered().filter_map(|trial| trial.ablated.answered_by()), |&method| method);
        successors.sort_by_key(|answers| Reverse(answers.len()));
        let cells = [
            Some(self.method.to_owned()),
            Some(self.answered().count().to_string()),
            mean(&mut self.answered()),
            mean(&mut self.trials.iter()),
            Some(self.trials.iter().filter(|trial| trial.is_lost()).count().to_string()),
            Some(self.trials.iter().filter(|trial| trial.is_gained()).count().to_string()),
            worst.map(|(slowdown, case)| format!("{} ({case})", factor(slowdown))),
            Some(listed(successors.iter().map(|answers| format!("{} ({})", answers[0], answers.len())))),
        ];
        cells.map(Option::unwrap_or_default)
    }
}
