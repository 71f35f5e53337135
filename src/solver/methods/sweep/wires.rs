//! Contraction: recognising the cells that constrain nothing.
//!
//! A *chain* is a run of cells in one line whose edges with each other are still open, while those at its two ends have
//! one colour. A chain is a *wiring* if it can be tiled whatever enters it, and each exit either has one colour or is a
//! renaming of one entry. The entries' variables then move on to the exits, and the search never sees the cells.
//!
//! The simplest wiring is a *wire*: one cell that hands its entry on. A crossing is a wiring of two cells that swaps
//! two variables.

use super::cell::{Colors, ENTRY, EXIT, HIGHER, Kind, KindId, LOWER, MAX_VALUES, NO_WIRING, WiringId};
use super::lists::{Lists, MAX_LISTS};
use super::memo::{Memo, pack};
use super::stop::Stop;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, Meter, OutOfMemory};
use crate::solver::cdcl::Quad;
use crate::wang::TileId;

/// The most cells in a wiring. Their kinds make up one key.
pub const MAX_CELLS: usize = 4;
/// The most tilings of a wiring, so that the number of a case fits a byte.
const MAX_TILINGS: usize = 128;
const TICKS_PER_TILING: usize = 4;

/// Its cells count from the chain's highest position down. A *case* is a choice of one value for each entry.
#[derive(Clone, Copy)]
pub struct Wiring {
    pub cells: u8,
    /// For each exit, the cell whose entry it carries on.
    pub sources: [Option<u8>; MAX_CELLS],
    /// The colours of each exit, in the order of its source's values.
    pub exits: [Colors; MAX_CELLS],
    /// The number of a case is the sum of the entries' values times these.
    pub strides: [u8; MAX_CELLS],
    /// Where its tiles begin in [`Wirings::tiles`]. Each case has one for each cell.
    pub first_tile: u32,
}

pub struct Wirings {
    pub all: ClaimedVec<Wiring>,
    pub tiles: ClaimedVec<TileId>,
    by_chain: Memo,
    /// Room for the tilings of the chain at hand.
    tilings: ClaimedVec<ChainTiling>,
}

/// A tile and its values for each cell of a chain.
type ChainTiling = [(TileId, Quad<u8>); MAX_CELLS];

impl Wirings {
    pub fn new(memory: &Memory) -> Result<Self, OutOfMemory> {
        let (all, tiles, tilings) =
            (ClaimedVec::new(memory), ClaimedVec::new(memory), ClaimedVec::new(memory));
        Ok(Self { all, tiles, by_chain: Memo::new(memory)?, tilings })
    }

    pub fn get(&self, wiring: WiringId) -> &Wiring {
        &self.all[usize::from(wiring)]
    }

    /// The wiring of a chain of kinds, or [`NO_WIRING`].
    pub(super) fn find(
        &mut self,
        chain: &[KindId],
        kinds: &[Kind],
        colors: &mut Lists,
        meter: &mut Meter<'_>,
    ) -> Result<WiringId, Stop> {
        if chain.len() > MAX_CELLS {
            return Ok(NO_WIRING);
        }
        let key = pack(std::array::from_fn(|cell| chain.get(cell).copied().unwrap_or(KindId::MAX)));
        if let Some(wiring) = self.by_chain.get(key) {
            return Ok(wiring as WiringId);
        }
        let cells: [&Kind; MAX_CELLS] =
            std::array::from_fn(|cell| &kinds[usize::from(chain[cell.min(chain.len() - 1)])]);
        let cells = &cells[..chain.len()];
        let wiring = if self.list_tilings(cells, meter)? { self.contract(cells, colors)? } else { NO_WIRING };
        self.by_chain.insert(key, wiring.into())?;
        Ok(wiring)
    }

    /// Lists every way to tile a chain, or returns false if there are too many.
    #[cold]
    fn list_tilings(&mut self, chain: &[&Kind], meter: &mut Meter<'_>) -> Result<bool, Stop> {
        let tilings = &mut self.tilings;
        tilings.clear();
        tilings.push(ChainTiling::default())?;
        for (cell, kind) in chain.iter().enumerate() {
            let shorter = tilings.len();
            for index in 0..shorter {
                meter.spend(TICKS_PER_TILING * (kind.tiles.len() + shorter))?;
                let mut tiling = tilings[index];
                for &(tile, values) in &kind.tiles {
                    if cell == 0 || values[HIGHER] == tiling[cell - 1].1[LOWER] {
                        tiling[cell] = (tile, values);
                        tilings.push(tiling)?;
                    }
                }
                if tilings.len() - shorter > MAX_TILINGS {
                    return Ok(false);
                }
            }
            tilings.drain(..shorter);
        }
        Ok(true)
    }

    /// Adds the wiring of the chain whose tilings have just been listed, if it is one.
    #[cold]
    fn contract(&mut self, chain: &[&Kind], colors: &mut Lists) -> Result<WiringId, Stop> {
        let (tilings, mut strides, mut cases) = (&self.tilings, [0; MAX_CELLS], 1);
        for (stride, kind) in strides.iter_mut().zip(chain) {
            *stride = cases as u8;
            cases *= usize::from(kind.sizes[ENTRY]);
        }
        let case_of = |tiling: &ChainTiling| -> usize {
            tiling.iter().zip(strides).map(|((_, values), stride)| usize::from(values[ENTRY] * stride)).sum()
        };
        let tiling_for = |case: usize| tilings.iter().find(|tiling| case_of(tiling) == case);
        if tilings.len() < cases || (0..cases).any(|case| tiling_for(case).is_none()) {
            return Ok(NO_WIRING);
        }

        let (mut sources, mut exits) = ([None; MAX_CELLS], [0; MAX_CELLS]);
        for (cell, kind) in chain.iter().enumerate() {
            exits[cell] = kind.colors[EXIT];
            if kind.sizes[EXIT] == 1 {
                continue;
            }
            // If this exit renames one entry, the cases in which all other entries are 0 show how.
            let renamed = |source: usize, value: u8| {
                tiling_for(usize::from(value * strides[source])).expect("every case has a tiling")[cell].1
                    [EXIT]
            };
            let is_source = |&source: &usize| {
                let agrees =
                    |tiling: &ChainTiling| renamed(source, tiling[source].1[ENTRY]) == tiling[cell].1[EXIT];
                chain[source].sizes[ENTRY] == kind.sizes[EXIT]
                    && !sources.contains(&Some(source as u8))
                    && tilings.iter().all(agrees)
            };
            let Some(source) = (0..chain.len()).find(is_source) else { return Ok(NO_WIRING) };
            let (exit_colors, mut in_order) = (colors.get(kind.colors[EXIT]), [0; MAX_VALUES]);
            for value in 0..kind.sizes[EXIT] {
                in_order[usize::from(value)] = exit_colors[usize::from(renamed(source, value))];
            }
            exits[cell] = colors.number(&in_order[..kind.sizes[EXIT].into()])?;
            sources[cell] = Some(source as u8);
        }
        // The search chooses a value for a variable only through its nodes, so a cell in which one ends has to be a node.
        if chain.iter().zip(0..).any(|(kind, cell)| kind.sizes[ENTRY] > 1 && !sources.contains(&Some(cell))) {
            return Ok(NO_WIRING);
        }
        if self.all.len() >= MAX_LISTS {
            return Err(Stop::TooDense);
        }
        let first_tile = self.tiles.len() as u32;
        for tiling in (0..cases).filter_map(tiling_for) {
            self.tiles.extend(tiling[..chain.len()].iter().map(|&(tile, _)| tile))?;
        }
        self.all.push(Wiring { cells: chain.len() as u8, sources, exits, strides, first_tile })?;
        Ok(self.all.len() as WiringId - 1)
    }
}
