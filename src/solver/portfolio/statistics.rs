//! What each method did in one solve.

use std::fmt;

use super::registry::{CONFIGURATION_COUNT, CONFIGURATIONS, Method, full_name};
use crate::solver::turn::Effort;

/// What each method did in one solve. It displays as a table, with a row for each configuration of a method.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    pub(super) efforts: [Effort; CONFIGURATION_COUNT],
    /// With a seed, the work of drawing the windows of the tiling anew. It belongs to [`Method::Lns`].
    pub(super) resampling: Effort,
    pub(super) answering_configuration: Option<usize>,
    /// The method that found the answer.
    pub answered_by: Option<Method>,
}

impl Statistics {
    /// The work of one method.
    pub fn of(&self, method: Method) -> Effort {
        let mut total = if method == Method::Lns { self.resampling } else { Effort::default() };
        let own = CONFIGURATIONS.iter().zip(&self.efforts).filter(|((owner, _), _)| *owner == method);
        own.for_each(|(_, &effort)| total += effort);
        total
    }

    /// The work of all methods.
    pub fn total(&self) -> Effort {
        let mut total = self.resampling;
        self.efforts.iter().for_each(|&effort| total += effort);
        total
    }

    pub(super) fn credit(&mut self, configuration: Option<usize>) {
        self.answering_configuration = configuration;
        self.answered_by = configuration.map(|number| CONFIGURATIONS[number].0);
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [method, work, share, decisions, conflicts, propagations] =
            ["method", "work", "share", "decisions", "conflicts", "propagations"];
        write!(
            formatter,
            "{method:<20}{work:>14}{share:>8}{decisions:>11}{conflicts:>11}{propagations:>14}"
        )?;
        let total = self.total().ticks.max(1) as f64;
        let rows =
            self.efforts.iter().enumerate().map(|(number, effort)| (full_name(number), effort, Some(number)));
        for (name, effort, number) in rows.chain([("lns-resampling".into(), &self.resampling, None)]) {
            let Effort { decisions, conflicts, propagations, ticks } = effort;
            let has_answered = number.is_some() && number == self.answering_configuration;
            if *ticks > 0 || has_answered {
                let (share, mark) =
                    (100.0 * *ticks as f64 / total, if has_answered { "  answered" } else { "" });
                write!(
                    formatter,
                    "\n{name:<20}{ticks:>14}{share:>7.1}%{decisions:>11}{conflicts:>11}{propagations:>14}{mark}"
                )?;
            }
        }
        Ok(())
    }
}
