//! What lasts for one solve or listing, and its view as the [`Task`] that methods are given.

use std::num::NonZeroUsize;

use super::model::{EdgeLiteral, RegionIndex, Task, TileTables};
use super::options::Options;
use super::portfolio::{self, Request, Statistics};
use super::shared::Shared;
use super::solution::Solution;
use crate::limits::{Memory, Ticks};
use crate::threads::ThreadBudget;
use crate::wang::Region;

#[derive(Debug)]
pub(super) struct Scope {
    pub memory: Memory,
    region_index: RegionIndex,
    pub shared: Shared,
}

impl Scope {
    pub fn new(memory: Memory, threads: NonZeroUsize) -> Self {
        Self { memory, region_index: RegionIndex::default(), shared: Shared::new(ThreadBudget::new(threads)) }
    }

    pub fn task<'a>(&'a self, tables: &'a TileTables, region: &'a Region, options: &'a Options) -> Task<'a> {
        Task {
            tiles: &tables.tiles,
            region,
            tables,
            region_index: &self.region_index,
            tuning: &options.settings.tuning,
            memory: &self.memory,
            interrupt: options,
            seed: options.seed,
            wants_proof: options.proof,
            on_clause: None,
        }
    }

    /// Decides the region. Every solve in one scope must be of the same tiles and region.
    pub fn solve(&self, tables: &TileTables, region: &Region, options: &Options) -> Solution {
        let observer = options.observer.as_deref();
        let on_clause =
            |clause: &[EdgeLiteral]| observer.into_iter().for_each(|observer| observer.learned(clause));
        let on_progress =
            |statistics: &Statistics| observer.into_iter().for_each(|observer| observer.progress(statistics));
        let mut task = self.task(tables, region, options);
        if observer.is_some_and(|observer| observer.wants_clauses()) {
            task.on_clause = Some(&on_clause);
        }
        let (verdict, statistics) = portfolio::solve(Request {
            task,
            shared: &self.shared,
            settings: &options.settings,
            most_work: options.work.unwrap_or(Ticks::MAX),
            on_progress: &on_progress,
        });
        let (answer, proof) =
            verdict.map_or_else(|reason| (Err(reason), None), |(answer, proof)| (Ok(answer), proof));
        let total = statistics.total();
        Solution { proof, statistics, ..Solution::new(answer, total.decisions, total.conflicts) }
    }
}
