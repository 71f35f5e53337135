//! Sharing work among many trials, of which few will succeed.
//!
//! Every entrant gets a little work. Of each few that have failed, the one that came closest is *promoted* to the next
//! *rung*, where it starts again with several times as much. So each rung takes about the same work in all, and the
//! right budget need not be known beforehand. This is asynchronous successive halving (Li et al., 2020, after Karnin,
//! Koren and Somekh, 2013).

use crate::limits::Ticks;
use crate::solver::tuning::TrialTuning;

/// A rung remembers only this many of its best entrants, so that its memory does not grow with time.
const MOST_WAITING: usize = 1024;

/// One try of an entrant.
#[derive(Clone, Copy, Debug)]
pub struct Trial<Entrant> {
    pub entrant: Entrant,
    pub rung: u32,
}

impl<Entrant> Trial<Entrant> {
    /// The work that it may take to decide so many cells.
    pub fn allowance(&self, cells: u64, tuning: &TrialTuning) -> Ticks {
        let first = tuning.ticks + tuning.ticks_per_cell * cells;
        first.saturating_mul(tuning.promotion.saturating_pow(self.rung))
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
    pub fn new(entrants: Entrants, tuning: &TrialTuning) -> Self {
        Self { entrants, promotion: tuning.promotion, rungs: Vec::new() }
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
            if rung.waiting.len() > MOST_WAITING {
                rung.waiting.remove(0);
            }
        }
    }
}
