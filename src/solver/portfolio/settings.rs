//! The one table of the numbers that steer the optimized solver. None of them can change an answer.

use std::fmt;

use crate::solver::cdcl::{SearchSettings, TableSettings};
use crate::solver::methods::supertiles::growth::GrowthSettings;
use crate::solver::model::worker::Ticks;

/// A worker of the optimized solver. `docs/solver.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Method {
    /// Conditions that contradict each other at one cell or edge.
    Plain,
    /// Backtracking without learning, on a tiny region.
    Direct,
    /// Contracting the cells that only hand a choice on.
    Sweep,
    /// A search without the cells that colours only run through.
    Crossings,
    /// Counting arguments.
    Weights,
    /// Dynamic programming, line by line.
    Lines,
    /// A small block, repeated.
    Tori,
    /// A repeated block within margins of their own.
    Frames,
    /// A band, repeated along one axis.
    Cylinders,
    /// Smaller rectangles with the same border, side by side.
    Quilts,
    /// A repeating tiling, mended round the conditions that it breaks.
    Repair,
    /// Row by row, mended at dead ends.
    Greedy,
    /// A search of one plot of the region after another.
    Plots,
    /// Mismatches moved along chains of cells until they vanish.
    Chains,
    /// Refutation in a small part.
    Windows,
    /// Rows of balanced words.
    Balanced,
    /// Lines fused again and again, where the set builds a hierarchy.
    Fusion,
    /// Blocks of a smaller tiling as the tiles.
    Growth,
    /// A tiling of a larger free box, shifted until a few conditions hold.
    Shifts,
    /// A search with all valid blocks as the tiles.
    Blocks,
    /// Backtracking without learning, in hundreds of parts at once.
    Lanes,
    /// Short searches in many orders of cells and tiles.
    Starts,
    /// One long search with learning.
    Search,
}

/// How much of the work a method gets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    /// Its work beside that of the others. At 0 it never runs.
    pub weight: f32,
    /// The work after which its weight has fallen to half, unless it advances steadily.
    pub stamina: f32,
    /// More stamina for each cell, for a method whose work goes with the area.
    pub stamina_per_cell: f32,
}

/// The numbers that steer the optimized solver.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Indexed by `Method as usize`.
    pub shares: [Share; Method::ALL.len()],
    /// The least that tiredness leaves of a weight. Above 0, and at most 1.
    pub least_vigour: f32,
    /// A method that is on course to need this many times fewer ticks per cell has that many times its weight.
    pub ordinary_ticks_per_cell: f32,
    /// The length of the first turns. At least 1.
    pub shortest_turn: Ticks,
    /// The work between two looks at the clock and at other threads. At least `shortest_turn`.
    pub longest_turn: Ticks,
    /// The work before a second thread is started.
    pub work_alone: Ticks,
    /// The least cells for which the sweep starts another thread. At least 1.
    pub least_cells_per_strip: usize,
    /// Whether the sweep also takes regions with little to propagate.
    pub always_sweep: bool,
    /// The revisions after which the direct try ends. It takes no region with more than a fiftieth as many cells.
    pub direct_revisions: usize,
    /// The ticks per decided cell that a start or a fold may take at first.
    pub trial_ticks_per_cell: Ticks,
    /// The ticks that a start or a fold may take at first, besides.
    pub trial_ticks: Ticks,
    /// One in so many trials goes on, with so many times the work. At least 2.
    pub trial_promotion: u64,
    /// The work that methods which do not advance steadily still get once the search is found not to fit the memory.
    pub grace: Ticks,
    /// With a seed, the work that the varied methods still get once a plain tiling is found.
    pub variety_ticks: Ticks,
    /// More of that for each cell.
    pub variety_ticks_per_cell: Ticks,
    /// Clauses that span more decision levels than this are not passed to other threads.
    pub most_shared_glue: u16,
    /// Clauses of up to so many literals are copied round a torus or cylinder without conditions.
    pub most_translated_literals: usize,
    /// The longest side of a plot. At least 1.
    pub plot_side: u32,
    /// How a tiling is grown from blocks.
    pub growth: GrowthSettings,
    /// How far an exact block looks beyond its sides.
    pub block_reach: u32,
    /// The most patterns that an exact block may have.
    pub most_block_patterns: usize,
    /// The conflicts after which a search of exact blocks moves up to larger ones.
    pub conflicts_per_block_size: u64,
    /// Restarts and the thinning out of clauses.
    pub search: SearchSettings,
    /// How tables are stored.
    pub tables: TableSettings,
}

const TIRELESS: f32 = f32::INFINITY;

/// Each method with its name, weight, stamina and stamina per cell.
const METHODS: [(Method, &str, f32, f32, f32); 23] = [
    (Method::Plain, "plain", 4.0, 1e5, 0.0),
    (Method::Direct, "direct", 2048.0, 1e6, 0.0),
    (Method::Sweep, "sweep", 32.0, TIRELESS, 0.0),
    (Method::Crossings, "crossings", 4.5, TIRELESS, 0.0),
    (Method::Weights, "weights", 9.0, 5e5, 0.0),
    (Method::Lines, "lines", 3.5, 3e6, 100.0),
    (Method::Tori, "tori", 15.0, 1e6, 0.0),
    (Method::Frames, "frames", 3.0, 1e6, 0.0),
    (Method::Cylinders, "cylinders", 1.0, 1e6, 300.0),
    (Method::Quilts, "quilts", 10.0, 1e8, 0.0),
    (Method::Repair, "repair", 2.0, 1e5, 10.0),
    (Method::Greedy, "greedy", 4.0, 1e5, 200.0),
    (Method::Plots, "plots", 3.0, TIRELESS, 0.0),
    (Method::Chains, "chains", 5.0, 1e6, 1000.0),
    (Method::Windows, "windows", 2.0, 1e5, 10.0),
    (Method::Balanced, "balanced", 512.0, 3e8, 0.0),
    (Method::Fusion, "fusion", 14.0, 3e7, 0.0),
    (Method::Growth, "growth", 4.0, 3e6, 1000.0),
    (Method::Shifts, "shifts", 10.0, 1e7, 300.0),
    (Method::Blocks, "blocks", 9.0, TIRELESS, 0.0),
    (Method::Lanes, "lanes", 40.0, TIRELESS, 0.0),
    (Method::Starts, "starts", 6.0, 3e6, 6000.0),
    (Method::Search, "search", 11.0, TIRELESS, 0.0),
];

impl Method {
    /// Every method.
    pub const ALL: [Self; METHODS.len()] = {
        let (mut all, mut index) = ([Self::Plain; METHODS.len()], 0);
        while index < all.len() {
            all[index] = METHODS[index].0;
            assert!(all[index] as usize == index);
            index += 1;
        }
        all
    };
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(METHODS[*self as usize].1)
    }
}

impl Settings {
    /// The shipped settings.
    pub const DEFAULT: Self = Self {
        shares: {
            let (mut shares, mut index) =
                ([Share { weight: 0.0, stamina: 0.0, stamina_per_cell: 0.0 }; METHODS.len()], 0);
            while index < shares.len() {
                let (_, _, weight, stamina, stamina_per_cell) = METHODS[index];
                shares[index] = Share { weight, stamina, stamina_per_cell };
                index += 1;
            }
            shares
        },
        least_vigour: 1.0 / 16.0,
        ordinary_ticks_per_cell: 6000.0,
        shortest_turn: 20_000,
        longest_turn: 1_000_000,
        work_alone: 1_000_000,
        least_cells_per_strip: 1 << 25,
        always_sweep: false,
        direct_revisions: 60_000,
        trial_ticks_per_cell: 800,
        trial_ticks: 20_000,
        trial_promotion: 3,
        grace: 500_000_000,
        variety_ticks: 120_000_000,
        variety_ticks_per_cell: 500,
        most_shared_glue: 8,
        most_translated_literals: 3,
        plot_side: 26,
        growth: GrowthSettings {
            first_side: 24,
            blocks_across: 16,
            windows_per_block: 8,
            ticks_per_block: 30_000,
            tables: TableSettings { most_bits: 64, most_examined: 20 },
        },
        block_reach: 4,
        most_block_patterns: 6000,
        conflicts_per_block_size: 80,
        search: SearchSettings {
            first_restart: 1000,
            first_shrink: 200,
            longest_backjump: 64,
            restart_interval: 200,
            reduction_growth: 300,
            focused_restart_interval: 30,
            mode_lengths: [1000, 2000],
            activity_decay: 0.99,
            focused_activity_decay: 0.95,
        },
        tables: TableSettings { most_bits: 256, most_examined: 256 },
    };

    /// These settings with every other method turned off.
    #[must_use]
    pub fn only(mut self, methods: &[Method]) -> Self {
        for method in Method::ALL.into_iter().filter(|method| !methods.contains(method)) {
            self.shares[method as usize].weight = 0.0;
        }
        self
    }
}

/// A number that [`Settings::set`] can change.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tunable {
    /// Its name, as `--option` takes it.
    pub name: String,
    /// Its shipped value.
    pub default: f64,
    /// The values that it may have.
    pub range: std::ops::RangeInclusive<f64>,
    /// Whether only whole numbers are allowed.
    pub is_integer: bool,
    /// What it does, in one line.
    pub help: &'static str,
}

/// A name or a value that the settings do not have.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// No method has this name.
    #[error("there is no method {0:?}; the methods are {names}", names = Method::ALL.map(|method| method.to_string()).join(", "))]
    UnknownMethod(String),
    /// No option has this name.
    #[error("there is no option {0:?}; `wangbench methods` lists them")]
    UnknownOption(String),
    /// The value is no number, or lies outside the option's range.
    #[error("{} takes a {}number from {} to {}, and not {value:?}", .option.name, if .option.is_integer { "whole " } else { "" }, .option.range.start(), .option.range.end())]
    BadValue {
        /// The option.
        option: Box<Tunable>,
        /// The text that was given.
        value: String,
    },
}

impl Method {
    /// What it does, in one line.
    pub fn help(self) -> &'static str {
        "See docs/solver.md"
    }
}

impl std::str::FromStr for Method {
    type Err = SettingsError;

    fn from_str(name: &str) -> Result<Self, SettingsError> {
        let method = Self::ALL.into_iter().find(|method| method.to_string() == name);
        method.ok_or_else(|| SettingsError::UnknownMethod(name.into()))
    }
}

impl Settings {
    /// These settings with some methods turned off.
    #[must_use]
    pub fn without(mut self, methods: &[Method]) -> Self {
        methods.iter().for_each(|&method| self.shares[method as usize].weight = 0.0);
        self
    }

    /// Every option.
    pub fn options() -> Vec<Tunable> {
        vec![Tunable {
            name: "restart-interval".into(),
            default: Self::DEFAULT.search.restart_interval as f64,
            range: 1.0..=1e9,
            is_integer: true,
            help: "The conflicts between two restarts in stable mode",
        }]
    }

    /// Changes the option with this name to the number that `value` mode_lengths.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), SettingsError> {
        let option = Self::options().into_iter().find(|option| option.name == name);
        let option = option.ok_or_else(|| SettingsError::UnknownOption(name.into()))?;
        let is_allowed =
            |number: &f64| option.range.contains(number) && (!option.is_integer || number.fract() == 0.0);
        let Some(number) = value.trim().parse().ok().filter(is_allowed) else {
            return Err(SettingsError::BadValue { option: Box::new(option), value: value.into() });
        };
        self.search.restart_interval = number as u64;
        Ok(())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}
