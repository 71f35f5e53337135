//! Sharing work between many trials, of which few will succeed.
//!
//! All get a little, and one in every few, the one that came closest, goes up a rung to more work
//! (asynchronous successive halving: Li et al., after Karnin, Koren and Somekh).

use crate::solver::model::worker::Ticks;
use crate::solver::portfolio::settings::Settings;

/// An entrant's go on one rung.
#[derive(Clone, Copy, Debug)]
pub struct Trial<Entrant> {
    pub entrant: Entrant,
    pub rung: u32,
}

impl<Entrant> Trial<Entrant> {
    /// The work that it may take to decide so many cells.
    pub fn allowance(&self, cells: u64, settings: &Settings) -> Ticks {
        let first = settings.trial_ticks + settings.trial_ticks_per_cell * cells;
        first.saturating_mul(settings.trial_promotion.saturating_pow(self.rung))
    }
}

#[derive(Debug)]
struct Rung<Entrant> {
    /// The entrants that stopped here, with their scores, the best last.
    waiting: Vec<(f32, Entrant)>,
    finished: u64,
    promoted: u64,
}

#[derive(Debug)]
pub struct SuccessiveHalving<Entrants: Iterator> {
    entrants: Entrants,
    promotion: u64,
    rungs: Vec<Rung<Entrants::Item>>,
}

impl<Entrants: Iterator> SuccessiveHalving<Entrants> {
    pub fn new(entrants: Entrants, settings: &Settings) -> Self {
        Self { entrants, promotion: settings.trial_promotion, rungs: Vec::new() }
    }

    /// The next trial, unless every entrant is out.
    pub fn next(&mut self) -> Option<Trial<Entrants::Item>> {
        let is_due =
            |rung: &Rung<_>| !rung.waiting.is_empty() && rung.promoted < rung.finished / self.promotion;
        let due = self.rungs.iter().rposition(is_due);
        if due.is_none()
            && let Some(entrant) = self.entrants.next()
        {
            return Some(Trial { entrant, rung: 0 });
        }
        let index = due.or_else(|| self.rungs.iter().position(|rung| !rung.waiting.is_empty()))?;
        let rung = &mut self.rungs[index];
        rung.promoted += 1;
        Some(Trial { entrant: rung.waiting.pop()?.1, rung: index as u32 + 1 })
    }

    /// Notes how close a trial came, or with `None` that its entrant can never succeed.
    pub fn score(&mut self, Trial { entrant, rung }: Trial<Entrants::Item>, score: Option<f32>) {
        if self.rungs.len() == rung as usize {
            self.rungs.push(Rung { waiting: Vec::new(), finished: 0, promoted: 0 });
        }
        let rung = &mut self.rungs[rung as usize];
        rung.finished += 1;
        if let Some(score) = score {
            rung.waiting.insert(rung.waiting.partition_point(|&(other, _)| other < score), (score, entrant));
        }
    }
}
