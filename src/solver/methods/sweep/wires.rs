//! Contraction. A few linked cells of a line are a wiring if they can be tiled whatever enters
//! them, and each exit is either constant or a renaming of one entry. They then constrain nothing:
//! the entries' variables move on to the exits, and the search never sees the cells.

use super::Stop;
use super::kinds::{Colors, ENTRY, EXIT, HIGHER, Kind, KindId, LOWER, MAX_VALUES};
use super::lists::{ListId, Lists, MAX_LISTS};
use super::memo::{Memo, pack};
use crate::solver::cdcl::Quad;
use crate::wang::TileId;

pub type WiringId = ListId;

pub const NO_WIRING: WiringId = WiringId::MAX;
/// The most cells in a wiring.
pub const MAX_CELLS: usize = 4;
/// The most tilings of a chain that are looked at.
const MAX_TILINGS: usize = 128;

/// Cells count from the chain's highest position down.
#[derive(Clone, Copy, Debug)]
pub struct Wiring {
    pub cells: u8,
    /// The cell whose entry each exit carries on.
    pub sources: [Option<u8>; MAX_CELLS],
    /// The colours of each exit, in the order of its source's values.
    pub exits: [Colors; MAX_CELLS],
    /// The entries' values, times these and added up, number the cases.
    pub strides: [u8; MAX_CELLS],
    /// Where the cases' tiles begin in [`Wirings::tiles`], `cells` tiles a case.
    pub first_tile: u32,
}

#[derive(Debug)]
pub struct Wirings {
    wirings: Vec<Wiring>,
    pub tiles: Vec<TileId>,
    by_chain: Memo,
    /// Room for the tilings of the chain at hand.
    tilings: Vec<ChainTiling>,
}

/// A tile and its values for each cell of a chain.
type ChainTiling = [(TileId, Quad<u8>); MAX_CELLS];

impl Wirings {
    pub fn new() -> Self {
        Self {
            wirings: Vec::with_capacity(16),
            tiles: Vec::with_capacity(64),
            by_chain: Memo::with_capacity(64),
            tilings: Vec::with_capacity(16),
        }
    }

    pub fn all(&self) -> &[Wiring] {
        &self.wirings
    }

    pub fn get(&self, wiring: WiringId) -> &Wiring {
        &self.wirings[usize::from(wiring)]
    }

    /// The wiring of a chain of kinds, or [`NO_WIRING`].
    pub fn find(&mut self, chain: &[KindId], kinds: &[Kind], colors: &mut Lists) -> Result<WiringId, Stop> {
        if chain.len() > MAX_CELLS {
            return Ok(NO_WIRING);
        }
        let key = pack(std::array::from_fn(|cell| chain.get(cell).copied().unwrap_or(KindId::MAX)));
        if let Some(wiring) = self.by_chain.get(key) {
            return Ok(wiring as WiringId);
        }
        let cells: [&Kind; MAX_CELLS] =
            std::array::from_fn(|cell| &kinds[usize::from(chain[cell.min(chain.len() - 1)])]);
        let wiring = self.contract(&cells[..chain.len()], colors)?;
        self.by_chain.insert(key, wiring.into());
        Ok(wiring)
    }

    #[cold]
    fn contract(&mut self, chain: &[&Kind], colors: &mut Lists) -> Result<WiringId, Stop> {
        let (mut strides, mut cases) = ([0; MAX_CELLS], 1);
        for (stride, kind) in strides.iter_mut().zip(chain) {
            *stride = cases as u8;
            cases *= usize::from(kind.sizes[ENTRY]);
        }
        if !list_tilings(chain, &mut self.tilings) || self.tilings.len() < cases {
            return Ok(NO_WIRING);
        }
        let tilings = &self.tilings;
        let case_of = |tiling: &ChainTiling| -> usize {
            tiling.iter().zip(strides).map(|((_, values), stride)| usize::from(values[ENTRY] * stride)).sum()
        };
        let tiling_for = |case: usize| tilings.iter().find(|tiling| case_of(tiling) == case);
        if (0..cases).any(|case| tiling_for(case).is_none()) {
            return Ok(NO_WIRING);
        }

        let (mut sources, mut exits) = ([None; MAX_CELLS], [0; MAX_CELLS]);
        for (cell, kind) in chain.iter().enumerate() {
            exits[cell] = kind.colors[EXIT];
            if kind.sizes[EXIT] == 1 {
                continue;
            }
            // All entries can be 0 but one, so these cases show how that one would be renamed.
            let renamed = |source: usize, value: u8| {
                tiling_for(usize::from(value * strides[source])).map(|tiling| tiling[cell].1[EXIT])
            };
            let carries = |&source: &usize| {
                chain[source].sizes[ENTRY] == kind.sizes[EXIT]
                    && !sources.contains(&Some(source as u8))
                    && tilings
                        .iter()
                        .all(|tiling| renamed(source, tiling[source].1[ENTRY]) == Some(tiling[cell].1[EXIT]))
            };
            let Some(source) = (0..chain.len()).find(carries) else { return Ok(NO_WIRING) };
            let (names, mut in_order) = (colors.get(kind.colors[EXIT]), [0; MAX_VALUES]);
            for value in 0..kind.sizes[EXIT] {
                let exit = renamed(source, value).expect("every case has a tiling");
                in_order[usize::from(value)] = names[usize::from(exit)];
            }
            if !names.iter().eq(&in_order[..names.len()]) {
                exits[cell] = colors.number(&in_order[..names.len()])?;
            }
            sources[cell] = Some(source as u8);
        }
        // A wire keeps its variable, so a cell in which one ends is left to the search.
        if chain.iter().zip(0..).any(|(kind, cell)| kind.sizes[ENTRY] > 1 && !sources.contains(&Some(cell))) {
            return Ok(NO_WIRING);
        }
        if self.wirings.len() >= MAX_LISTS {
            return Err(Stop::TooDense);
        }
        let first_tile = self.tiles.len() as u32;
        for tiling in (0..cases).filter_map(tiling_for) {
            self.tiles.extend(tiling[..chain.len()].iter().map(|&(tile, _)| tile));
        }
        self.wirings.push(Wiring { cells: chain.len() as u8, sources, exits, strides, first_tile });
        Ok(self.wirings.len() as WiringId - 1)
    }
}

/// Replaces `tilings` with every way to tile a chain, or returns false if there are too many.
fn list_tilings(chain: &[&Kind], tilings: &mut Vec<ChainTiling>) -> bool {
    tilings.clear();
    tilings.push(ChainTiling::default());
    for (cell, kind) in chain.iter().enumerate() {
        let shorter = tilings.len();
        for index in 0..shorter {
            let mut tiling = tilings[index];
            for &(tile, values) in &kind.tiles {
                if cell == 0 || values[HIGHER] == tiling[cell - 1].1[LOWER] {
                    tiling[cell] = (tile, values);
                    tilings.push(tiling);
                }
            }
            if tilings.len() - shorter > MAX_TILINGS {
                return false;
            }
        }
        tilings.drain(..shorter);
    }
    true
}
