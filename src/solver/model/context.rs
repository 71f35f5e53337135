//! What the workers of one solve have in common.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use crate::solver::cdcl::{Preference, TableSettings};
use crate::solver::grid::exchange::Exchange;
use crate::solver::grid::{Palette, Root};
use crate::solver::model::conditions::Conditions;
use crate::solver::model::random::mix;
use crate::solver::model::tile_index::TileIndex;
use crate::solver::model::worker::Task;
use crate::solver::portfolio::settings::Settings;
use crate::solver::{Memory, Options, OutOfMemory, Proof};
use crate::wang::tiling::Layout;
use crate::wang::{Region, TileSet, Tiling};

/// A tile set, and its tables once they have been asked for.
#[derive(Debug)]
pub struct Prepared {
    pub tiles: TileSet,
    pub table_settings: TableSettings,
    index: OnceLock<Option<TileIndex>>,
    palette: OnceLock<Palette>,
}

impl Prepared {
    pub fn new(tiles: &TileSet, table_settings: TableSettings) -> Self {
        Self { tiles: tiles.clone(), table_settings, index: OnceLock::new(), palette: OnceLock::new() }
    }

    /// `None` if the set is too large for one.
    pub fn index(&self) -> Option<&TileIndex> {
        self.index.get_or_init(|| TileIndex::new(&self.tiles)).as_ref()
    }

    pub fn palette(&self) -> &Palette {
        self.palette.get_or_init(|| Palette::new(&self.tiles, self.table_settings))
    }
}

/// What lasts for one solve.
#[derive(Debug)]
pub struct Shared {
    pub memory: Memory,
    conditions: OnceLock<Conditions>,
    pub root: Root,
    /// Set once the tiles are known not to tile the plane. Then some square has no tiling.
    pub is_finite: AtomicBool,
    /// Set while the search of the whole region struggles with only a few decisions.
    pub has_few_choices: AtomicBool,
    /// Between the searches of cells, and between those of blocks.
    pub cell_clauses: Exchange,
    pub block_clauses: Exchange,
    other_region: OnceLock<Box<(Region, Shared)>>,
}

impl Shared {
    pub fn new(memory: Memory) -> Self {
        Self {
            memory,
            conditions: OnceLock::new(),
            root: Root::default(),
            is_finite: AtomicBool::new(false),
            has_few_choices: AtomicBool::new(false),
            cell_clauses: Exchange::default(),
            block_clauses: Exchange::default(),
            other_region: OnceLock::new(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Context<'a> {
    pub prepared: &'a Prepared,
    pub region: &'a Region,
    pub options: &'a Options,
    pub shared: &'a Shared,
}

impl<'a> Context<'a> {
    pub fn tiles(self) -> &'a TileSet {
        &self.prepared.tiles
    }

    pub fn settings(self) -> &'a Settings {
        &self.options.settings
    }

    pub fn memory(self) -> &'a Memory {
        &self.shared.memory
    }

    pub fn task(self) -> Task<'a> {
        Task {
            tiles: self.tiles(),
            region: self.region,
            memory: self.memory(),
            wants_proof: self.options.proof,
        }
    }

    pub fn conditions(self) -> &'a Conditions {
        self.shared.conditions.get_or_init(|| Conditions::new(self.region))
    }

    /// The same solve on another region. It panics if this context has made one before.
    pub fn on_other(self, region: Region) -> Self {
        let is_first =
            self.shared.other_region.set(Box::new((region, Shared::new(self.memory().clone())))).is_ok();
        let (region, shared) =
            &**self.shared.other_region.get().filter(|_| is_first).expect("it is the first");
        Self { region, shared, ..self }
    }

    /// An empty proof, if one is wanted.
    pub fn new_proof(self) -> Option<Proof> {
        self.options.proof.then(Proof::new)
    }

    /// The choice of tiles for a worker's attempt with this number.
    pub fn preference(self, attempt: u64) -> Preference {
        match (self.options.seed, attempt) {
            (Some(seed), _) => Preference::Drawn {
                seed: mix(seed, attempt),
                weights: self.tiles().weights().map(Into::into),
            },
            (None, 0) => Preference::First,
            (None, _) => Preference::Shuffled(mix(0, attempt)),
        }
    }

    pub fn tiling_bytes(self) -> u64 {
        Tiling::bytes(self.region.positions(), self.tiles().len())
    }

    /// A tiling of the whole region to write the answer in, if it fits.
    pub fn blank_tiling(self, layout: Layout) -> Result<Tiling, OutOfMemory> {
        Tiling::zeroed(self.region.width(), self.region.height(), layout, self.tiles().len(), self.memory())
    }
}
