//! Running a search to its end: alone, or as differing searches that share what they learn.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use super::Options;
use super::search::{Effort, Lessons, Search};
use crate::threads::map_in_parallel;
use crate::wang::{Answer, Tiling};

/// The work between two looks at the clock and at the other threads: about a millisecond. Unit
/// tests take tiny slices, so that searches of small problems get to take turns.
pub const SLICE: u64 = if cfg!(test) { 100 } else { 20_000 };

/// Another way to find a tiling, which takes turns with a search.
pub trait Sideline {
    /// Takes a short turn, if it has had less than its share beside `search`. Returns false if not.
    fn take_turn(&mut self, search: &Search<'_>) -> bool;

    /// The tiling, once it has one.
    fn take_tiling(&mut self) -> Option<Tiling>;

    fn effort(&self) -> Effort;
}

/// Makes the sideline of one member of a team, given its number and the size of the team.
pub type Sidelines<'a> = &'a (dyn Fn(usize, usize) -> Option<Box<dyn Sideline + 'a>> + Sync);

/// Decides the network of `search`. `write` makes the tiling that a solved search stands for.
pub fn finish<'a>(
    mut search: Search<'a>,
    options: Options,
    sidelines: Sidelines<'_>,
    write: &(dyn Fn(&Search<'a>) -> Tiling + Sync),
    effort: &mut Effort,
) -> Answer {
    // Most problems need little more than one descent, and should not pay for threads.
    let alone = options.work_alone_per_node * (search.node_count() as u64 + 1000);
    let mut verdict = None;
    while verdict.is_none() && search.effort.work < alone && !options.deadline.has_passed() {
        verdict = search.run(SLICE);
    }
    let Some(satisfiable) = verdict else { return Team::new(options).run(search, sidelines, write, effort) };
    *effort += search.effort;
    if satisfiable { Answer::Sat(write(&search)) } else { Answer::Unsat }
}

struct Team {
    options: Options,
    finished: AtomicBool,
    /// For each member, the clauses that the others have sent it.
    mailboxes: Mutex<Vec<Lessons>>,
}

impl Team {
    fn new(options: Options) -> Self {
        let mailboxes = Mutex::new(vec![Lessons::default(); options.threads]);
        Self { options, finished: AtomicBool::new(false), mailboxes }
    }

    #[inline(never)]
    fn run<'a>(
        &self,
        search: Search<'a>,
        sidelines: Sidelines<'_>,
        write: &(dyn Fn(&Search<'a>) -> Tiling + Sync),
        effort: &mut Effort,
    ) -> Answer {
        let searches = std::iter::repeat_n(search, self.options.threads).enumerate();
        let outcomes = map_in_parallel(searches, |(member, mut search)| {
            if member > 0 {
                search.effort = Effort::default();
                search.scramble(member as u64);
            }
            let mut sideline = sidelines(member, self.options.threads);
            let answer = self.play(member, &mut search, &mut sideline, write);
            search.effort += sideline.map_or_else(Effort::default, |sideline| sideline.effort());
            (answer, search.effort)
        });
        outcomes.iter().for_each(|&(_, spent)| *effort += spent);
        outcomes
            .into_iter()
            .map(|(answer, _)| answer)
            .find(|answer| answer.is_satisfiable().is_some())
            .unwrap_or(Answer::Unknown)
    }

    fn play<'a>(
        &self,
        member: usize,
        search: &mut Search<'a>,
        sideline: &mut Option<Box<dyn Sideline + '_>>,
        write: &dyn Fn(&Search<'a>) -> Tiling,
    ) -> Answer {
        while !self.finished.load(Ordering::Relaxed) && !self.options.deadline.has_passed() {
            if let Some(sideline) = sideline.as_mut()
                && sideline.take_turn(search)
            {
                if let Some(tiling) = sideline.take_tiling() {
                    self.finished.store(true, Ordering::Relaxed);
                    return Answer::Sat(tiling);
                }
            } else if let Some(satisfiable) = search.run(SLICE) {
                if !self.finished.swap(true, Ordering::Relaxed) {
                    return if satisfiable { Answer::Sat(write(search)) } else { Answer::Unsat };
                }
            } else if self.options.threads > 1 {
                self.exchange(member, search);
            }
        }
        Answer::Unknown
    }

    fn exchange(&self, member: usize, search: &mut Search<'_>) {
        let mut mailboxes = self.mailboxes.lock().unwrap_or_else(PoisonError::into_inner);
        let learned = search.exchange(std::mem::take(&mut mailboxes[member]));
        let others = mailboxes.iter_mut().enumerate().filter(|&(other, _)| other != member);
        others.for_each(|(_, mailbox)| mailbox.extend(&learned));
    }
}
