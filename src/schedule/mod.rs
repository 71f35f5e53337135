//! The one scheduler, which shares counted work among computations of which any one may end the job.
//!
//! Nobody knows beforehand which of several methods will answer first, and the right one often wins by a factor of
//! hundreds. So they take short turns. Each has a [`Share`] of the work, and a clock that advances by its work divided
//! by its current weight. The one whose next turn would end earliest by its own clock goes next. That is weighted fair
//! queueing (Demers, Keshav and Shenker, 1989). For example, with weights 3 and 1, the first gets three turns for each
//! turn of the second.
//!
//! The weight follows from the [`Outlook`] that an entrant reports after each turn, and from how long it has worked.
//! No clock of the machine is read, so on one thread a job always takes the same path.

use crate::limits::Ticks;

/// What an entrant can say about its chance of ending the job soon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outlook {
    /// It is of use only after a sign from another entrant, and has had none.
    Waiting,
    /// It has seen signs that it does not suit the problem.
    Unlikely,
    /// It has seen no sign either way.
    Probing,
    /// It has seen signs that it suits the problem, but cannot say how far it has to go.
    Promising,
    /// It advances steadily, and expects to finish after this much more work.
    OnCourse { remaining: Ticks },
    /// It knows the answer, and only has to write out the tiling or the proof. It gets nearly all the work.
    Finishing,
}

/// How an entrant stands between two turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Status {
    pub outlook: Outlook,
    /// The work of its next step, if that cannot be split. It waits until its share has come to so much.
    pub next_step: Ticks,
}

impl Status {
    pub(crate) const PROBING: Self = Self::of(Outlook::Probing);

    /// An entrant whose next step is short.
    pub(crate) const fn of(outlook: Outlook) -> Self {
        Self { outlook, next_step: 0 }
    }
}

/// How much of the work one entrant gets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Share {
    /// Its weight at first, beside those of the others. It must be above 0.
    pub weight: f64,
    /// The work after which its weight has fallen to half. After twice as much it is a third, and so on.
    pub half_life: f64,
    /// Its weight while it is on course to need the [ordinary work](Policy::ordinary_work). That is high if its forecasts
    /// tend to come true.
    pub on_course: f64,
}

impl Share {
    /// A weight that does not fall.
    pub(crate) const fn constant(weight: f64) -> Self {
        Self { weight, half_life: f64::INFINITY, on_course: weight }
    }
}

/// The rules that hold for all entrants of a job.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Policy {
    /// Turns start this short and grow with the entrant's work, so that a small job does not wait for long ones.
    pub shortest_turn: Ticks,
    pub longest_turn: Ticks,
    /// The factors on the weight of an entrant with that outlook.
    pub unlikely: f64,
    pub promising: f64,
    pub on_course: f64,
    /// The least part of its weight that an entrant keeps, however long it has worked.
    pub least_decay: f64,
    /// An entrant on course to need this much work in all has its [`Share::on_course`], and one that needs a tenth has
    /// ten times that.
    pub ordinary_work: f64,
    /// The ordinary work grows by this times the work of the other entrants. The longer they have found nothing, the
    /// less likely they are to finish before one that is on course.
    pub impatience: f64,
    /// The factor on the ordinary work for all but the entrant that is on course to finish first. One answer is enough.
    pub behind: f64,
}

impl Policy {
    /// For a job that needs no rules of its own.
    pub(crate) const PLAIN: Self = Self {
        shortest_turn: 20_000,
        longest_turn: 1_000_000,
        unlikely: 1.0 / 16.0,
        promising: 16.0,
        on_course: 1.0,
        least_decay: 0.0,
        ordinary_work: 0.0,
        impatience: 0.0,
        behind: 0.0,
    };

    fn weight(&self, share: Share, spent: Ticks, outlook: Outlook, ordinary_work: f64) -> f64 {
        // Neither is absolute: a sign may be missed, and writing out may turn out to be too long.
        const WAITING: f64 = 1e-4;
        const FINISHING: f64 = 1e4;
        let decay = (1.0 / (1.0 + spent as f64 / share.half_life)).max(self.least_decay);
        let weight = share.weight * decay;
        match outlook {
            Outlook::Waiting => share.weight * WAITING,
            Outlook::Finishing => share.weight * FINISHING,
            Outlook::Unlikely => weight * self.unlikely,
            Outlook::Probing => weight,
            Outlook::Promising => weight * self.promising,
            Outlook::OnCourse { remaining } => {
                let cheapness = ordinary_work / (1.0 + spent as f64 + remaining as f64);
                (weight * self.on_course).max(share.on_course * cheapness)
            }
        }
    }
}

/// An entrant with its account. It leaves the [`Schedule`] for a turn, so that threads can take turns side by side.
#[derive(Debug)]
pub(crate) struct Entry<T> {
    pub entrant: T,
    share: Share,
    status: Status,
    spent: Ticks,
    weight: f64,
    clock: f64,
}

impl<T> Entry<T> {
    pub(crate) fn status(&self) -> Status {
        self.status
    }

    pub(crate) fn weight(&self) -> f64 {
        self.weight
    }

    /// Its work so far.
    pub(crate) fn spent(&self) -> Ticks {
        self.spent
    }
}

/// The entrants that wait for a turn.
///
/// A job calls [`next`](Self::next), lets that entrant work for about the budget, and hands it to
/// [`resume`](Self::resume) if it can go on.
#[derive(Debug)]
pub(crate) struct Schedule<T> {
    policy: Policy,
    waiting: Vec<Entry<T>>,
    /// The work of all turns that have ended.
    spent: Ticks,
}

impl<T> Schedule<T> {
    pub(crate) fn new(policy: Policy) -> Self {
        Self { policy, waiting: Vec::new(), spent: 0 }
    }

    /// Adds an entrant. One that joins late gets turns until it has had its share of the work so far.
    pub(crate) fn enter(&mut self, entrant: T, share: Share, status: Status) {
        assert!(share.weight > 0.0, "an entrant without a share would never have a turn");
        let weight = self.policy.weight(share, 0, status.outlook, self.policy.ordinary_work);
        self.waiting.push(Entry { entrant, share, status, spent: 0, weight, clock: 0.0 });
    }

    /// Takes out the entrant whose turn it is, with the budget of the turn. `None` if none is waiting.
    pub(crate) fn next(&mut self) -> Option<(Entry<T>, Ticks)> {
        self.next_within(Ticks::MAX)
    }

    /// Like [`next`](Self::next), among those whose next step is no longer than `longest_step`.
    pub(crate) fn next_within(&mut self, longest_step: Ticks) -> Option<(Entry<T>, Ticks)> {
        /// A turn is this small a part of the entrant's work so far, which is about what it can delay an answer by.
        const TURNS_PER_DOUBLING: Ticks = 16;
        let Policy { shortest_turn, longest_turn, .. } = self.policy;
        let budget =
            |entry: &Entry<T>| (entry.spent / TURNS_PER_DOUBLING).min(longest_turn).max(shortest_turn);
        let end_of =
            |entry: &Entry<T>| entry.clock + entry.status.next_step.max(budget(entry)) as f64 / entry.weight;
        let able =
            self.waiting.iter().enumerate().filter(|(_, entry)| entry.status.next_step <= longest_step);
        let (index, _) =
            able.map(|(index, entry)| (index, end_of(entry))).min_by(|a, b| a.1.total_cmp(&b.1))?;
        let entry = self.waiting.swap_remove(index);
        let budget = budget(&entry);
        Some((entry, budget))
    }

    /// Puts an entrant back after a turn of `ticks`.
    pub(crate) fn resume(&mut self, mut entry: Entry<T>, ticks: Ticks, status: Status) {
        self.spent += ticks;
        entry.spent += ticks;
        entry.status = status;
        self.waiting.push(entry);
        self.reweigh();
        let entry = self.waiting.last_mut().expect("it was just put back");
        entry.clock += ticks as f64 / entry.weight;
    }

    fn reweigh(&mut self) {
        let remaining = |entry: &Entry<T>| match entry.status.outlook {
            Outlook::OnCourse { remaining } => Some(remaining),
            _ => None,
        };
        let least = self.waiting.iter().filter_map(remaining).min();
        for entry in &mut self.waiting {
            let ordinary_work =
                self.policy.ordinary_work + self.policy.impatience * (self.spent - entry.spent) as f64;
            let own = ordinary_work * if remaining(entry) == least { 1.0 } else { self.policy.behind };
            entry.weight = self.policy.weight(entry.share, entry.spent, entry.status.outlook, own);
        }
    }

    /// Notes the last turn of an entrant that does not come back.
    pub(crate) fn retire(&mut self, ticks: Ticks) {
        self.spent += ticks;
    }

    /// Asks the waiting entrants how they stand, for when another's turn may have changed that.
    pub(crate) fn refresh(&mut self, mut status_of: impl FnMut(&T) -> Option<Status>) {
        let mut has_changed = false;
        for entry in &mut self.waiting {
            if let Some(status) = status_of(&entry.entrant) {
                has_changed |= std::mem::replace(&mut entry.status, status).outlook != status.outlook;
            }
        }
        if has_changed {
            self.reweigh();
        }
    }

    pub(crate) fn waiting(&self) -> &[Entry<T>] {
        &self.waiting
    }

    pub(crate) fn retain(&mut self, keep: impl FnMut(&Entry<T>) -> bool) {
        self.waiting.retain(keep);
    }

    pub(crate) fn spent(&self) -> Ticks {
        self.spent
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The work that each entrant gets of the first 10⁹ ticks.
    fn work_of(entrants: &[(Share, Status)], policy: Policy) -> Vec<f64> {
        let (mut schedule, mut work) = (Schedule::new(policy), vec![0.0; entrants.len()]);
        for (number, &(share, status)) in entrants.iter().enumerate() {
            schedule.enter(number, share, status);
        }
        while schedule.spent() < 1_000_000_000 {
            let (entry, budget) = schedule.next().unwrap();
            let status = entry.status();
            work[entry.entrant] += budget.max(status.next_step) as f64;
            schedule.resume(entry, budget.max(status.next_step), status);
        }
        work
    }

    fn assert_near(value: f64, expected: f64) {
        assert!((value / expected - 1.0).abs() < 0.05, "{value} is not near {expected}");
    }

    #[test]
    fn work_follows_the_weights_and_the_outlooks() {
        let policy = Policy { promising: 4.0, unlikely: 0.5, ordinary_work: 6e12, ..Policy::PLAIN };
        let on_course = Outlook::OnCourse { remaining: 1_000_000_000_000 };
        let outlooks = [Outlook::Probing, Outlook::Unlikely, Outlook::Promising, on_course];
        let mut entrants = outlooks.map(|outlook| (Share::constant(1.0), Status::of(outlook))).to_vec();
        entrants.push((Share::constant(3.0), Status::PROBING));
        let work = work_of(&entrants, policy);
        for (work_of_one, factor) in work.iter().zip([1.0, 0.5, 4.0, 6.0, 3.0]) {
            assert_near(work_of_one / work[0], factor);
        }
    }

    #[test]
    fn a_decaying_share_gets_about_the_square_root_of_the_work() {
        let decaying = Share { half_life: 1e6, ..Share::constant(1.0) };
        let work =
            work_of(&[(Share::constant(1.0), Status::PROBING), (decaying, Status::PROBING)], Policy::PLAIN);
        // Its clock is the integral of 1 + w/h up to its work w, for the half-life h, and keeps pace with the other's.
        assert_near(work[1], (1e12 + 2.0 * 1e6 * work[0]).sqrt() - 1e6);
    }

    #[test]
    fn a_long_step_waits_until_its_share_has_come_to_its_cost() {
        let step = |next_step| (Share::constant(1.0), Status { next_step, ..Status::PROBING });
        let work = work_of(&[step(0), step(400_000_000), step(700_000_000)], Policy::PLAIN);
        assert_eq!(work[1..], [400_000_000.0, 0.0]);
    }
}
