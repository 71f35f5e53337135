//! The one table of the numbers that steer the optimized solver. None of them can change an answer.
//!
//! Each row is a line of help, a name, a default and a range. `wangbench methods` prints them, and `--option` sets them
//! by the name of the group and that of the row, as in `search-first-restart`. The methods' shares of the work are in the
//! registry, beside the methods. Constants called `TICKS_PER_…` elsewhere are measured costs, and not choices.

use std::ops::RangeInclusive;

/// A row of the table, as users see it.
pub(crate) struct Row {
    pub group: &'static str,
    pub name: &'static str,
    pub help: &'static str,
    pub range: RangeInclusive<f64>,
    pub is_integer: bool,
    pub get: fn(&Tuning) -> f64,
    pub set: fn(&mut Tuning, f64),
}

/// The types that a row may have.
trait Number {
    const IS_INTEGER: bool;

    fn to_f64(self) -> f64;
    fn from_f64(number: f64) -> Self;
}

macro_rules! numbers {
    ($is_integer:literal: $($type:ty),*) => {$(
        impl Number for $type {
            const IS_INTEGER: bool = $is_integer;

            fn to_f64(self) -> f64 {
                self as f64
            }

            fn from_f64(number: f64) -> Self {
                number as Self
            }
        }
    )*};
}

numbers!(true: u16, u32, u64, usize, i64);
numbers!(false: f64);

impl Number for bool {
    const IS_INTEGER: bool = true;

    fn to_f64(self) -> f64 {
        self.into()
    }

    fn from_f64(number: f64) -> Self {
        number != 0.0
    }
}

/// Makes a struct of each group, the struct [`Tuning`] of all groups, and the list [`ROWS`].
macro_rules! table {
    ($($group:ident: $Group:ident {
        $(#[doc = $help:literal] $name:ident: $type:ty = $default:expr, $least:literal..=$most:literal;)*
    })*) => {
        $(
            #[derive(Clone, Copy, Debug)]
            pub(crate) struct $Group {
                $(#[doc = $help] pub $name: $type,)*
            }
        )*

        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Tuning {
            $(pub $group: $Group,)*
        }

        impl Tuning {
            pub const DEFAULT: Self = Self { $($group: $Group { $($name: $default,)* },)* };
        }

        pub(crate) const ROWS: &[Row] = &[$($(Row {
            group: stringify!($group),
            name: stringify!($name),
            help: $help.trim_ascii(),
            range: $least as f64..=$most as f64,
            is_integer: <$type>::IS_INTEGER,
            get: |tuning| tuning.$group.$name.to_f64(),
            set: |tuning, number| tuning.$group.$name = Number::from_f64(number),
        },)*)*];
    };
}

table! {
    schedule: ScheduleTuning {
        /// The ticks of the first turns
        shortest_turn: u64 = 20_000, 100..=1e9;
        /// The ticks of the longest turns, between which the clock is read
        longest_turn: u64 = 1_000_000, 100..=1e9;
        /// The factor on the share of a method that has seen signs against itself
        unlikely: f64 = 0.007, 1e-6..=1;
        /// The factor on the share of a method that has seen signs for itself
        promising: f64 = 7.8, 1..=1e6;
        /// The least factor on the share of a method that advances steadily
        on_course: f64 = 0.046, 1e-3..=1e6;
        /// The least part of its share that a method keeps, however long it has worked
        least_decay: f64 = 0.007, 1e-6..=1;
        /// The ordinary work for each cell. A method that is on course to need a tenth of that gets ten times its weight
        ordinary_ticks_per_cell: f64 = 8.0, 0..=1e9;
        /// More of those for each tile of the set
        ordinary_ticks_per_tile: f64 = 96.0, 0..=1e9;
        /// More of those in all for each tick that the other methods have taken so far
        impatience: f64 = 0.17, 0..=1e6;
        /// The factor on that for a method that is on course to end later
        behind: f64 = 0.96, 0..=1;
        /// The ticks before a second thread is started
        ticks_alone: u64 = 1_000_000, 0..=1e12;
        /// The ticks that the other methods still get once clause learning is found not to fit the memory
        grace: u64 = 500_000_000, 0..=1e12;
    }
    trials: TrialTuning {
        /// The ticks that a short trial may take at first
        ticks: u64 = 20_000, 100..=1e10;
        /// More of those for each cell that it decides
        ticks_per_cell: u64 = 2000, 1..=1e6;
        /// One in so many failed trials comes back, with so many times the work
        promotion: u64 = 3, 2..=100;
    }
    search: SearchTuning {
        /// The conflicts before the first restart in stable mode
        first_restart: u64 = 150, 1..=1e9;
        /// The conflicts between later restarts in stable mode
        stable_interval: u64 = 60, 1..=1e9;
        /// The conflicts between restarts in focused mode
        focused_interval: u64 = 30, 1..=1e9;
        /// The conflicts of the first stay in stable mode
        stable_length: u64 = 1000, 1..=1e9;
        /// The conflicts of the first stay in focused mode
        focused_length: u64 = 2000, 1..=1e9;
        /// What a conflict counts for beside the next one, in stable mode
        stable_decay: f64 = 0.99, 0.5..=1;
        /// What a conflict counts for beside the next one, in focused mode
        focused_decay: f64 = 0.95, 0.5..=1;
        /// The conflicts between the first reductions of the learned clauses
        reduction_interval: u64 = 1000, 1..=1e9;
        /// That interval grows by this times the square root of the number of reductions
        reduction_growth: u64 = 300, 0..=1e6;
        /// Short clauses of up to this glue are never deleted
        core_glue: u16 = 2, 0..=1000;
        /// A longer clause than this stays only while conflicts use it
        longest_idle_clause: usize = 16, 0..=1e6;
        /// The conflicts before learned clauses are minimized
        first_minimization: u64 = 200, 0..=1e12;
        /// A clause with no more literals than this for each of its levels is not minimized
        short_enough_per_level: usize = 2, 0..=1000;
        /// Minimization leaves a level once the clause is this much longer than at its shortest
        most_excess: i64 = 6, 0..=1000;
        /// A level further back than this is lifted to the top, and not jumped back to
        longest_backjump: usize = 64, 0..=1e9;
        /// In sparse tables, every loss of a domain with up to this many values is propagated
        eager_values: u32 = 8, 1..=1e6;
        /// Larger domains are propagated 2 to this power times while they halve
        lazy_precision: u32 = 1, 0..=23;
        /// Clauses of up to this glue are passed to other threads
        most_shared_glue: u16 = 8, 0..=1000;
        /// Whether the search checks its trail, domains and watches before each decision, which is slow
        checks_invariants: bool = false, 0..=1;
    }
    tables: TableTuning {
        /// Tables with more colours than this on an axis are stored sparse
        most_dense_values: u32 = 256, 0..=256;
        /// A sparse table is revised once it has no more than this many tuples to look at
        most_examined: usize = 1000, 0..=1e9;
    }
    variety: VarietyTuning {
        /// With a seed, the ticks that the varied methods still get once a plain tiling is found
        ticks: u64 = 120_000_000, 0..=1e12;
        /// More of those for each cell
        ticks_per_cell: u64 = 500, 0..=1e6;
        /// A varied method that is on course to need no more ticks than this for each cell is not limited by those
        steady_ticks_per_cell: u64 = 50_000, 0..=1e9;
        /// The ticks after which resampling stops, although the numbers of the tiles still drift
        resampling_ticks: u64 = 150_000_000, 0..=1e12;
        /// More of those for each cell
        resampling_ticks_per_cell: u64 = 2000, 0..=1e6;
        /// The lines round the centre of a window that is resampled
        radius: u32 = 8, 1..=1000;
        /// The lines from the centre of one such window to that of the next
        stride: u32 = 12, 1..=1000;
        /// The windows that must have changed before the drift is judged
        first_sample: u64 = 32, 1..=1e9;
        /// Resampling goes on while the squared drift is this many times what chance would give
        significance: f64 = 4.0, 0..=1e9;
        /// After a drift, this many judgements in a row have to find none
        judgements_after_drift: u32 = 3, 1..=30;
        /// After so many windows in a row without a change, the tiling is taken to be rigid
        rigid_after: u64 = 256, 1..=1e9;
    }
    backtracking: BacktrackingTuning {
        /// A region with up to this many positions is tiny
        tiny_region: u64 = 1200, 0..=1e6;
        /// A larger region is tried only if it has a pin for every so many positions
        positions_per_pin: u64 = 16, 0..=1e6;
        /// It gives up on a tiny region once it has taken back this many changes of domains
        most_undone: u64 = 140_000, 0..=1e12;
        /// It gives up on a larger region after this many of those for each position
        most_undone_per_position: u64 = 2, 0..=1e6;
        /// More conflicts than this are a sign against it, if a tiny region prescribes colours
        few_conflicts: u64 = 16, 0..=1e9;
    }
    sweep: SweepTuning {
        /// The least cells for which the sweep starts another thread
        least_cells_per_strip: usize = 1 << 25, 1..=1e12;
        /// Whether it also takes regions with little to propagate
        takes_any_region: bool = false, 0..=1;
        /// It gives up a direction that leaves more than this share of the cells to the search
        most_density: f64 = 0.25, 0..=1;
        /// Beside that share, it may leave this many whole lines
        dense_lines: usize = 8, 0..=1e6;
        /// Beside those, it may leave this many cells and tiles of their tables
        spare_nodes: usize = 256, 0..=1e9;
        /// It starts before the other methods only on a region that is this many times as long as it is wide
        long_ratio: u32 = 4, 1..=1e9;
        /// It is favoured if the region has this many cells for each that it leaves
        promising_gain: u64 = 16, 1..=1e6;
        /// It looks for gliders only in a region with this many lines
        least_lines_for_gliders: u32 = 1024, 0..=1e9;
        /// The most lines between two looks for a glider
        longest_glider_pause: u32 = 256, 0..=1e6;
        /// The most phases of gliders that it remembers
        most_glider_phases: usize = 8192, 0..=65_535;
    }
    coloring: ColoringTuning {
        /// The iterations of the linear relaxation between two tries of its rounded weights
        rounding_interval: u64 = 32, 1..=1e6;
        /// The longest period of weights. Bars of length n need the largest prime power that divides n
        longest_period: u32 = 9, 1..=255;
        /// The most solutions that are tried as inequalities, in a region with open sides
        most_inequalities: usize = 8, 0..=1000;
        /// The ticks after which the search for periodic weights ends
        ticks: u64 = 1_000_000, 0..=1e12;
        /// More of those for each box of cells that are alike
        ticks_per_block: u64 = 300, 0..=1e6;
        /// More of those for each tile
        ticks_per_tile: u64 = 4000, 0..=1e6;
        /// It goes on so many times as long once the tiles are seen to conserve something
        conserving_factor: u64 = 10, 1..=1000;
    }
    transfer: TransferTuning {
        /// The ticks of the first turns of a traversal
        shortest_turn: u64 = 4000, 100..=1e9;
        /// The ticks of its longest turns
        longest_turn: u64 = 100_000, 100..=1e9;
        /// A traversal takes the lead once the work that it has left is at most this many times what it has done
        lead: u64 = 32, 1..=1e9;
        /// A direction is given up when its table of moves takes this many MiB
        most_table_mib: usize = 256, 1..=1e6;
    }
    periodic: PeriodicTuning {
        /// The longest period of a torus
        longest_period: u32 = 1024, 1..=1e6;
    }
    lns: LnsTuning {
        /// The lines that the first window of a repair has round the dead end
        first_radius: u32 = 2, 1..=1000;
        /// A repair that needs a larger radius than this no longer counts as steady progress
        routine_radius: u32 = 12, 1..=1000;
        /// A window may take this many times the work of a first trial
        patience: u64 = 6, 1..=1000;
        /// Greedy rows get this many times less work for each cell than a trial
        greedy_discount: u64 = 40, 1..=1000;
        /// Greedy rows end after this many attempts
        most_greedy_attempts: u32 = 2000, 1..=1e9;
        /// The side of the blocks that wave function collapse decides one after another
        block_side: u32 = 12, 2..=10_000;
        /// It is expected to succeed on a set with more tiles than this
        many_tiles: u64 = 150, 0..=1e5;
        /// That expectation ends once a block has taken this many ticks for each tile
        patience_per_tile: u64 = 150_000, 0..=1e9;
        /// Beside those, a block may take this many times the work of propagating the region's conditions
        far_reaching_choices: u64 = 16, 0..=1000;
        /// Without a seed, it draws by the weights to this power
        weight_exponent: u32 = 4, 1..=8;
        /// It passes on every loss of a cell that has no more than this many tiles left
        eager_tiles: u32 = 64, 1..=1e5;
        /// A cell with more waits until it has lost one in this many
        lazy_divisor: u32 = 9, 1..=1e5;
        /// The revisions that failed choices may waste in a block before a window is erased
        revisions_before_erasure: u64 = 2500, 0..=1e12;
        /// The square of the radius of an erasure grows by one for this many wasted revisions
        revisions_per_erased_cell: u64 = 150, 1..=1e12;
    }
    augmenting: AugmentingTuning {
        /// A draft is hopeless once a try has left this many more mismatches than it has mended
        most_behind: usize = 8, 0..=1e6;
        /// It ends after this many hopeless drafts
        most_hopeless_drafts: u64 = 8, 1..=1e6;
        /// It ends after this many drafts in all
        most_drafts: u64 = 200, 1..=1e6;
        /// Each draft gets this many more tries than the one before
        tries_per_draft: u64 = 8, 0..=1e6;
        /// A try that has this many mismatches for each that it cannot mend is a sign of a bottleneck
        mended_per_failure: usize = 4, 1..=1e6;
    }
    balanced: BalancedTuning {
        /// Larger tile sets are not examined
        most_tiles: usize = 512, 0..=512;
        /// The orbits that are tried
        orbits: usize = 8, 1..=64;
        /// An orbit must first tile a square of this side
        trial_side: usize = 32, 1..=1000;
        /// The further lines that must be possible after the one that an orbit takes
        look_ahead: u32 = 3, 0..=4;
        /// The lines that an orbit is followed for before its returns are looked for
        warm_up: usize = 16, 0..=1000;
        /// The most tiles that are tried in listing the columns of a cylinder beside one profile
        most_tries: u64 = 4096, 1..=1e6;
        /// The search of a cylinder forgets its profiles once it has this many
        most_profiles: usize = 1 << 19, 1..=1e6;
        /// The least ticks that the search of a cylinder gets
        least_ticks: u64 = 50_000, 0..=1e12;
        /// It ends after this many times the work that found its longest path
        patience: u64 = 32, 1..=1e6;
        /// The same, once that path has three quarters of the wanted length
        final_patience: u64 = 1024, 1..=1e6;
        /// It ends after this many ticks times the cube of the wanted length
        ticks_per_cubed_length: u64 = 500, 0..=1e6;
    }
    supertiles: SupertileTuning {
        /// Tables of supertiles with more sides than this on an axis are stored sparse
        most_dense_values: u32 = 64, 0..=256;
        /// Such a table is revised once it has no more than this many tuples to look at
        most_examined: usize = 20, 0..=1e9;
    }
    fusion: FusionTuning {
        /// It fuses no further if that would make more dominoes or squares than this
        most_pairs: u64 = 1 << 18, 0..=4e6;
        /// It fuses no further after this many steps
        most_steps: u32 = 2000, 0..=1e9;
        /// The most passes of one trimming
        most_passes: u32 = 64, 1..=1e9;
        /// A search of supertiles may take this many times the work that is expected of it
        patience: u64 = 4, 1..=1e4;
        /// Up to this many squares for each tile are no sign against it
        usual_squares_per_tile: u64 = 12, 0..=1e6;
        /// It is promising once the supertiles' area over the growth of their number has reached this
        promising_gain: f64 = 3.0, 0..=1e9;
        /// It is unlikely while that is below this
        unlikely_gain: f64 = 0.3, 0..=1e9;
        /// It is no longer promising once more searches than this have run out of work
        most_failures: u32 = 1, 0..=1e9;
    }
    growth: GrowthTuning {
        /// The side of the first square, which is searched cell by cell
        first_side: usize = 24, 8..=1000;
        /// This many supertiles make the side of the sample that they are cut from
        supertiles_across: usize = 16, 2..=1000;
        /// This many of the margins from which none are cut make that side
        margins_across: usize = 8, 4..=1000;
        /// Supertiles are made smaller until each is seen this often on average
        windows_per_supertile: usize = 8, 1..=1000;
        /// The ticks that a search may take at first for each supertile that it lays
        ticks_per_place: u64 = 30_000, 1..=1e7;
        /// It may take as much again for every so many failed searches
        failures_per_raise: u32 = 8, 1..=1e9;
        /// A round fails once the share of those ticks that it has taken is this much above its progress
        most_lag: f64 = 0.2, 0..=1;
        /// After a failed round, the side of the supertiles is multiplied by this
        shrinking: f64 = 0.75, 0.1..=0.95;
        /// Once every sample has been given up, the side of the first square is multiplied by this
        first_side_growth: f64 = 1.5, 1.25..=10;
        /// A sample is given up after this many rounds have failed on it
        failures_per_sample: u32 = 3, 1..=1000;
        /// It is on course once it has this many samples, and fewer failures
        steady_levels: u32 = 4, 1..=100;
        /// In its outlook, a sample outweighs this many failures
        failures_per_level: u32 = 8, 0..=1e6;
    }
    guillotine: GuillotineTuning {
        /// The most tiles that it takes
        most_tiles: usize = 1024, 0..=1e6;
        /// The ticks within which it must find a divisor of the areas that can be tiled
        most_area_ticks: u64 = 2_000_000, 0..=1e10;
        /// It searches no rectangle with more than this part of the region's area
        largest_part: f64 = 0.75, 0..=1;
        /// The ticks that the first search of a rectangle may take for each cell
        ticks_per_cell: u64 = 3200, 1..=1e9;
        /// Each further search of it may take this many times as much, and waits as if it were so much larger
        markup: u64 = 4, 2..=1000;
        /// The bound on the area of the rectangles that it searches grows by this factor
        bound_growth: f64 = 1.125, 1.01..=100;
    }
    blocks: BlockTuning {
        /// The steps for which a block's pattern must be able to go on
        reach: u32 = 4, 0..=16;
        /// The most patterns that a block may have
        most_patterns: usize = 6000, 1..=1e5;
        /// The most steps that listing them may take for each of its cells
        most_steps_per_cell: usize = 24_000, 1..=1e7;
        /// The most patterns that a block in the middle may keep once those that cannot be continued are dropped
        most_continued: usize = 1024, 1..=1e5;
        /// The most of those that all kinds of block may have together
        most_members: usize = 48_000, 1..=1e6;
        /// The first search waits for blocks with this many patterns that can go on
        first_patterns: usize = 80, 0..=1e5;
        /// The conflicts after which the search moves up to larger blocks
        conflicts_per_size: u64 = 80, 1..=1e9;
        /// Those have at least this many times the patterns
        pattern_growth: usize = 3, 1..=1000;
        /// It is promising once a block's area, times the square of the factor by which trimming cut its patterns, has reached this
        promising_gain: f64 = 56.0, 0..=1e9;
        /// It is unlikely while that is below this
        unlikely_gain: f64 = 6.4, 0..=1e9;
        /// That gain counts so many times once its search has been hard, and where there are only pins
        need: f64 = 5.0, 1..=1e6;
    }
    elimination: EliminationTuning {
        /// It gives up unless the open cells are this many times as many as the gates
        least_gain: f64 = 1.5, 1..=1e6;
        /// It is promising if they are this many times as many
        promising_gain: f64 = 2.0, 1..=1e6;
        /// Until it has counted them, it is unlikely without a pin for every so many positions
        positions_per_pin: u64 = 8, 0..=1e6;
        /// Two gates are joined only if neither they nor their join have more tuples than this
        most_joined_tuples: usize = 64, 0..=256;
    }
    bit_parallel: BitParallelTuning {
        /// It begins once the long run of clause learning has had this many conflicts, all of them shallow
        least_conflicts: u64 = 12, 0..=1e9;
        /// The most decisions that a shallow conflict has
        most_depth: usize = 64, 1..=500;
        /// With more tuples in a cell than this, its merit falls with their square
        few_tuples: f64 = 24.0, 1..=1e6;
        /// The ticks after which its merit has halved while no probe has reached a leaf
        probing_half_life: f64 = 4e6, 1..=1e12;
        /// The ticks after which its merit has halved while the end of its tree is far off
        search_half_life: f64 = 1e8, 1..=1e12;
        /// The end of its tree is near once the whole is estimated at this many times the work so far
        near_end: f64 = 16.0, 0..=1e6;
        /// The share of live lanes at which its merit is 1. The merit goes with the cube of that share
        even_occupancy: f64 = 0.25, 1e-3..=1;
        /// The most merit that live lanes can give
        most_merit: f64 = 8.0, 0..=1e6;
        /// It is promising from this merit on
        promising_merit: f64 = 2.0, 0..=1e6;
        /// It is unlikely below this merit
        unlikely_merit: f64 = 0.15, 0..=1e6;
    }
    cdcl: CdclTuning {
        /// A search that has never had this share of the edges decided is confined to a part of the region
        confined_below: f64 = 0.25, 0..=1;
        /// A confined search is favoured while it has a conflict in this many decisions
        decisions_per_conflict: u64 = 6, 1..=1e6;
        /// Before its first conflict, it is favoured up to this many ticks for each cell
        brisk_ticks_per_cell: u64 = 500, 0..=1e6;
        /// Clauses of up to this many literals are copied round a torus or cylinder without conditions
        most_translated_literals: u16 = 3, 0..=8;
    }
}
