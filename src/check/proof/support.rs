//! Which colours are on the tiles of a cell that fit the domains of its four edges.

use super::TooLarge;
use super::board::Board;
use super::budget::Budget;
use super::layout::{HOLE, Kind};
use super::set::{Set, WORD_BITS};
use crate::collections::{ClaimedMap, ClaimedVec};
use crate::wang::Tile;

/// The room for remembered revisions: about a processor's second cache.
const MEMO_BYTES: usize = 1 << 20;
/// Finding the tiles with one colour costs about as much as looking at this many.
const TILES_PER_SEARCH: usize = 8;

/// The colours, side by side, of those tiles of a kind that fit four domains.
#[derive(Clone, Copy)]
pub struct Revision<const W: usize> {
    kind: Kind,
    domains: [[u16; W]; 4],
    pub supported: [Set<W>; 4],
}

impl<const W: usize> Revision<W> {
    /// Nothing asks for this one.
    pub const OF_HOLE: Self = Self { kind: HOLE, domains: [[0; W]; 4], supported: [Set::EMPTY; 4] };

    #[inline(always)]
    pub fn is_for(&self, kind: Kind, domains: &[Set<W>; 4]) -> bool {
        self.kind == kind && self.domains == words(domains)
    }
}

pub struct Supports<'a, const W: usize> {
    board: &'a Board,
    budget: &'a Budget<'a>,
    /// The tiles of a large kind, in the order of their colours on one side.
    sorted: ClaimedMap<(Kind, usize), ClaimedVec<Tile>>,
    /// Each revision has one place, which it keeps until another needs it.
    memo: ClaimedVec<Revision<W>>,
}

impl<'a, const W: usize> Supports<'a, W> {
    pub fn new(board: &'a Board, budget: &'a Budget) -> Result<Self, TooLarge> {
        let memo_len = (MEMO_BYTES / size_of::<Revision<W>>()).min(board.kinds.len().saturating_pow(2) / 32);
        let memo = ClaimedVec::filled(Revision::OF_HOLE, memo_len.next_power_of_two(), budget.memory)?;
        Ok(Self { board, budget, sorted: ClaimedMap::new(budget.memory), memo })
    }

    #[inline(always)]
    pub fn revision(&mut self, kind: Kind, domains: &[Set<W>; 4]) -> Result<&Revision<W>, TooLarge> {
        let place = hash(kind, domains) & (self.memo.len() - 1);
        if !self.memo[place].is_for(kind, domains) {
            self.work_out(place, kind, domains)?;
        }
        Ok(&self.memo[place])
    }

    #[inline(never)]
    fn work_out(&mut self, place: usize, kind: Kind, domains: &[Set<W>; 4]) -> Result<(), TooLarge> {
        let mut supported = [Set::EMPTY; 4];
        let mut look_at = |tile: &Tile| {
            if (0..4).fold(true, |fits, side| fits & domains[side].contains(tile[side])) {
                (0..4).for_each(|side| supported[side].insert(tile[side]));
            }
        };
        let table = self.board.table(kind);
        self.budget.pass(4 * (table.len() + W))?;
        let narrowest = || (0..4).map(|side| (domains[side].len(), side)).min();
        match (table.len() > 4 * TILES_PER_SEARCH).then(narrowest).flatten() {
            Some((colors, side)) if colors * TILES_PER_SEARCH < table.len() => {
                let sorted = self.sorted_by(kind, side)?;
                for color in domains[side].iter() {
                    let from_color = &sorted[sorted.partition_point(|tile| tile[side] < color)..];
                    from_color.iter().take_while(|tile| tile[side] == color).for_each(&mut look_at);
                }
            }
            _ => table.iter().for_each(look_at),
        }
        self.memo[place] = Revision { kind, domains: words(domains), supported };
        Ok(())
    }

    fn sorted_by(&mut self, kind: Kind, side: usize) -> Result<&[Tile], TooLarge> {
        if !self.sorted.contains_key(&(kind, side)) {
            let mut sorted = ClaimedVec::copy_of(self.board.table(kind), self.budget.memory)?;
            sorted.sort_unstable_by_key(|tile| tile[side]);
            self.sorted.insert((kind, side), sorted)?;
        }
        Ok(&self.sorted[&(kind, side)])
    }
}

#[inline(always)]
fn words<const W: usize>(domains: &[Set<W>; 4]) -> [[u16; W]; 4] {
    [domains[0].0, domains[1].0, domains[2].0, domains[3].0]
}

#[inline(always)]
fn hash<const W: usize>(kind: Kind, domains: &[Set<W>; 4]) -> usize {
    let joined =
        |four: &[u16; 4]| four.iter().rev().fold(0, |bits, &word| bits << WORD_BITS | u64::from(word));
    let mix = |hash: u64, bits: u64| (hash.rotate_left(29) ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = words(domains).as_flattened().as_chunks().0.iter().map(joined).fold(mix(0, kind.into()), mix);
    // The high bits depend on all the others. No memo has more than 2¹⁶ places.
    (hash >> 48) as usize
}
