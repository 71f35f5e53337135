//! What a method is given: the problem, the wishes of this solve, and indexes that are built when first asked for.

use once_cell::sync::OnceCell;

use super::conditions::Conditions;
use super::palette::Palette;
use super::proof_writer::ProofWriter;
use super::rules::CellRules;
use super::tile_index::{TileIndex, TileLists};
use crate::limits::{Interrupt, Memory, OutOfMemory, Reason, Ticks};
use crate::solver::cdcl::{Preference, Relation, TableLimits, Tables};
use crate::solver::proof::Proof;
use crate::solver::random::mix;
use crate::solver::tuning::Tuning;
use crate::solver::turn::Turn;
use crate::wang::tiling::Layout;
use crate::wang::{Color, Region, Side, TileSet, Tiling};

/// The statement that one side of a cell has one of some colours, or none of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EdgeLiteral {
    /// The cell's column.
    pub x: u32,
    /// The cell's row.
    pub y: u32,
    /// The side.
    pub side: Side,
    /// Whether it has none of the colours.
    pub negated: bool,
    /// The colours.
    pub colors: Vec<Color>,
}

/// A tile set with its indexes. They depend on no region, so they may serve many solves.
#[derive(Debug)]
pub(crate) struct TileTables {
    pub tiles: TileSet,
    pub limits: TableLimits,
    memory: Memory,
    index: OnceCell<TileIndex>,
    by_side: OnceCell<TileLists>,
    palette: OnceCell<Palette>,
    tables: OnceCell<Tables>,
}

impl TileTables {
    pub fn new(tiles: &TileSet, tuning: &Tuning, memory: Memory) -> Self {
        let (index, by_side, palette, tables) = Default::default();
        Self {
            tiles: tiles.clone(),
            limits: Self::limits_of(tuning),
            memory,
            index,
            by_side,
            palette,
            tables,
        }
    }

    pub fn limits_of(tuning: &Tuning) -> TableLimits {
        TableLimits {
            most_dense_values: tuning.tables.most_dense_values,
            most_examined: tuning.tables.most_examined,
        }
    }

    /// The set must be small enough: see [`TileIndex::holds`].
    pub fn index(&self) -> Result<&TileIndex, OutOfMemory> {
        self.index.get_or_try_init(|| TileIndex::new(&self.tiles, &self.memory))
    }

    /// The tiles with a given colour on one side.
    pub fn by_side(&self) -> Result<&TileLists, OutOfMemory> {
        self.by_side.get_or_try_init(|| TileLists::new(&self.tiles, TileLists::ONE_SIDE, 0, &self.memory))
    }

    pub fn palette(&self) -> Result<&Palette, OutOfMemory> {
        self.palette.get_or_try_init(|| Palette::new(&self.tiles, &self.memory))
    }

    /// The one table of a network of cells.
    pub fn cell_table(&self) -> Result<&Tables, OutOfMemory> {
        self.tables.get_or_try_init(|| {
            let palette = self.palette()?;
            Tables::single(
                Relation { sizes: palette.sizes, tuples: palette.tuples.try_clone()? },
                self.limits,
            )
        })
    }
}

/// The indexes of a region's conditions, which last for one solve.
#[derive(Debug, Default)]
pub(crate) struct RegionIndex {
    conditions: OnceCell<Conditions>,
    rules: OnceCell<CellRules>,
}

/// Hears of a clause over the edges of cells.
pub(crate) type ClauseListener<'a> = &'a (dyn Fn(&[EdgeLiteral]) + Sync + 'a);

#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub tiles: &'a TileSet,
    pub region: &'a Region,
    pub tables: &'a TileTables,
    pub region_index: &'a RegionIndex,
    pub tuning: &'a Tuning,
    pub memory: &'a Memory,
    /// For work on other threads, which has no turn of its own.
    pub interrupt: &'a dyn Interrupt,
    /// With a seed, the user asks for a varied tiling.
    pub seed: Option<u64>,
    pub wants_proof: bool,
    pub on_clause: Option<ClauseListener<'a>>,
}

impl<'a> Task<'a> {
    pub fn conditions(self, turn: &mut Turn<'_>) -> Result<&'a Conditions, Reason> {
        self.region_index.conditions.get_or_try_init(|| Conditions::new(self.region, self.memory, turn))
    }

    /// The work that [`conditions`](Self::conditions) would take now.
    pub fn conditions_cost(self) -> Ticks {
        self.region_index.conditions.get().map_or_else(|| Conditions::cost(self.region), |_| 0)
    }

    /// The rules of the whole region, which take memory for each position.
    pub fn rules(self, turn: &mut Turn<'_>) -> Result<&'a CellRules, Reason> {
        self.region_index.rules.get_or_try_init(|| CellRules::of_region(self.region, self.memory, turn))
    }

    /// The same, for a caller who knows that they have been asked for.
    pub fn rules_once_built(self) -> &'a CellRules {
        self.region_index.rules.get().expect("the rules have been built")
    }

    /// An empty proof, if one is wanted.
    pub fn new_proof(self) -> Option<ProofWriter> {
        self.wants_proof.then(|| ProofWriter::new(self.memory))
    }

    /// If one is wanted, the proof for a region that propagation alone refutes. It has no steps.
    pub fn proof_by_propagation(self) -> Option<Proof> {
        self.wants_proof.then(|| Proof::new().end())
    }

    /// How a method chooses tiles in its attempt with this number.
    pub fn preference(self, attempt: u64) -> Preference {
        match (self.seed, attempt) {
            (Some(seed), _) => {
                Preference::Drawn { seed: mix(seed, attempt), weights: self.tiles.draw_weights().cloned() }
            }
            (None, 0) => Preference::First,
            (None, _) => Preference::Shuffled(mix(0, attempt)),
        }
    }

    /// A tiling of the whole region to write the answer in.
    pub fn blank_tiling(self, layout: Layout) -> Result<Tiling, OutOfMemory> {
        Tiling::zeroed(self.region.width(), self.region.height(), layout, self.tiles.len(), self.memory)
    }

    /// Fails if a tiling would not fit, so that a method can give up before it has done its work.
    pub fn check_room_for_tiling(self) -> Result<(), OutOfMemory> {
        self.memory.check(Tiling::bytes(self.region.positions(), self.tiles.len()))
    }

    /// Whether a cell is its own neighbour, as on a wrapped axis of length 1.
    pub fn is_thin(self) -> bool {
        let region = self.region;
        region.wrap().x && region.width() == 1 || region.wrap().y && region.height() == 1
    }
}

impl std::fmt::Debug for Task<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad("Task")
    }
}
