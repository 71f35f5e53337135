//! The table of the methods. A method is one row here, and one module under `methods/`.
//!
//! Most methods have one *configuration*, which is one entrant of the schedule. Some have two or three, which run side
//! by side. The shares are fitted by `examples/fit_shares.rs`.

use std::fmt;

use crate::limits::Ticks;
use crate::schedule::{Outlook, Status};
use crate::solver::methods::{
    augmenting, backtracking, balanced, bit_parallel, blocks, cdcl, coloring, elimination, lns, periodic,
    supertiles, sweep, transfer, windows,
};
use crate::solver::model::{Task, Worker};
use crate::solver::shared::Shared;
use crate::solver::translate::translating;

/// A method of the optimized solver. `docs/solver.md` describes each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Backtracking without learning, on a tiny region or one with many pins.
    Backtracking,
    /// A line sweep that contracts wires.
    Sweep,
    /// Refutation in a small window.
    Windows,
    /// Colouring arguments and the linear relaxation.
    Coloring,
    /// The transfer-matrix method.
    Transfer,
    /// A small piece, repeated.
    Periodic,
    /// Large neighbourhood search.
    Lns,
    /// Augmenting paths, and cuts.
    Augmenting,
    /// Balanced words.
    Balanced,
    /// Ever larger supertiles.
    Supertiles,
    /// Clause learning on blocks of cells.
    Blocks,
    /// Clause learning after variable elimination.
    Elimination,
    /// Backtracking in hundreds of branches at once.
    BitParallel,
    /// Clause learning on the whole region.
    Cdcl,
}

/// How much of the work a configuration gets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Allotment {
    /// Its weight beside the others. At 0 it never runs.
    pub share: f64,
    /// The ticks after which that weight has fallen to half, and more of those for each cell of the region.
    pub half_life: f64,
    pub half_life_per_cell: f64,
    /// Its weight while it is on course to need the ordinary work.
    pub on_course: f64,
}

/// Makes a worker, unless it has nothing to offer this problem. The last argument is its number among its copies.
type Start = for<'a> fn(Task<'a>, &'a Shared, usize) -> Option<Box<dyn Worker + 'a>>;

/// What the schedule has to know of a configuration, beside its share.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trait {
    /// It can answer UNSAT, with a proof.
    Refutes,
    /// Its tilings follow a seed, and repeat nothing on purpose.
    Varied,
    /// It takes the cells in no fixed order, so its tilings show no direction of their own.
    Undirected,
    /// Each thread adds a copy of it.
    Copied,
    /// It always answers, given time and memory.
    Complete,
    /// On a huge region it may be on course from the start, so it is asked for its outlook before others take turns.
    AskedEarly,
}

pub(super) struct Configuration {
    /// Empty for a method's only one.
    pub name: &'static str,
    pub traits: &'static [Trait],
    pub allotment: Allotment,
    pub start: Start,
}

struct Row {
    method: Method,
    name: &'static str,
    help: &'static str,
    configurations: &'static [Configuration],
}

const fn configuration(
    name: &'static str,
    [share, half_life, half_life_per_cell, on_course]: [f64; 4],
    traits: &'static [Trait],
    start: Start,
) -> Configuration {
    Configuration {
        name,
        traits,
        allotment: Allotment { share, half_life, half_life_per_cell, on_course },
        start,
    }
}

fn boxed<'a>(worker: impl Worker + 'a) -> Option<Box<dyn Worker + 'a>> {
    Some(Box::new(worker))
}

use Trait::{AskedEarly, Complete, Copied, Refutes, Undirected, Varied};

/// The four numbers of a configuration are those of an [`Allotment`], in order. A half-life of 1e12 is not fitted: those
/// searches have to keep their shares on problems that are too long to fit on.
#[rustfmt::skip]
const REGISTRY: [Row; 14] = [
    Row {
        method: Method::Backtracking, name: "backtracking",
        help: "Backtracks with arc consistency and no learning, on a tiny region or one with many pins",
        configurations: &[
            configuration("", [3000.0, 1400.0, 60.0, 2048.0], &[Refutes], |task, _, _| backtracking::start(task)),
        ],
    },
    Row {
        method: Method::Sweep, name: "sweep",
        help: "Propagates line by line, contracts the wires, and searches what is left",
        configurations: &[
            configuration("", [1.5, 1e9, 0.0, 540.0], &[Refutes, Varied, AskedEarly], |task, shared, _| boxed(sweep::Sweep::new(task, shared)?)),
        ],
    },
    Row {
        method: Method::Windows, name: "windows",
        help: "Refutes a small window, round a condition or in the middle",
        configurations: &[
            configuration("", [2.4, 100.0, 0.15, 1.5], &[Refutes, AskedEarly], |task, shared, _| boxed(windows::Windows::new(task, shared))),
        ],
    },
    Row {
        method: Method::Coloring, name: "coloring",
        help: "Refutes by weights on colours: parity, area, periodic colourings and the linear relaxation",
        configurations: &[
            configuration("periodic", [53.0, 10000.0, 0.0, 9.0], &[Refutes], |task, _, _| boxed(coloring::PeriodicWeights::new(task)?)),
            configuration("relaxation", [1.5, 100.0, 10000.0, 1.5], &[Refutes], |task, shared, _| boxed(coloring::Relaxation::new(task, shared)?)),
        ],
    },
    Row {
        method: Method::Transfer, name: "transfer",
        help: "Dynamic programming on the colours that cross a line, for strips",
        configurations: &[
            configuration("", [5.6, 400.0, 36.0, 14.0], &[Refutes], |task, _, _| boxed(transfer::Transfer::new(task))),
        ],
    },
    Row {
        method: Method::Periodic, name: "periodic",
        help: "Repeats a small torus or a few small rectangles, and repairs what conditions that breaks",
        configurations: &[
            configuration("tori", [240.0, 54000.0, 0.0, 15.0], &[], |task, _, _| boxed(periodic::Tori::new(task))),
            configuration("repair", [2.4, 100.0, 2.5, 1.5], &[], |task, _, _| boxed(periodic::RepairedTorus::new(task)?)),
            configuration("guillotine", [40.0, 1e9, 0.0, 10.0], &[], |task, _, _| boxed(periodic::Guillotine::new(task)?)),
        ],
    },
    Row {
        method: Method::Lns, name: "lns",
        help: "Large neighbourhood search: lays rows or blocks in order, and searches a window at each dead end",
        configurations: &[
            configuration("greedy", [1.5, 100.0, 50.0, 24.0], &[Varied], |task, _, _| boxed(lns::Greedy::new(task)?)),
            configuration("collapse", [1.5, 100.0, 1.6, 2.4], &[Varied, Undirected], |task, _, _| boxed(lns::Collapse::new(task)?)),
        ],
    },
    Row {
        method: Method::Augmenting, name: "augmenting",
        help: "Mends the mismatches of a draft along augmenting paths, or refutes by a cut",
        configurations: &[
            configuration("", [4.8, 3.6e6, 10000.0, 320.0], &[Refutes], |task, shared, _| boxed(augmenting::Augmenting::new(task, shared)?)),
        ],
    },
    Row {
        method: Method::Balanced, name: "balanced",
        help: "Fills rows with balanced words, for tile sets that multiply numbers",
        configurations: &[
            configuration("", [52.0, 3e8, 0.0, 130.0], &[], |task, shared, _| translating(task, shared, |task, _| boxed(balanced::Balanced::new(task)?))),
        ],
    },
    Row {
        method: Method::Supertiles, name: "supertiles",
        help: "Tiles with ever larger supertiles, for tile sets that build a hierarchy",
        configurations: &[
            configuration("fusion", [220.0, 1.9e6, 0.0, 56.0], &[], |task, shared, _| translating(task, shared, |task, shared| boxed(supertiles::Fusion::new(task, shared)))),
            configuration("growth", [42.0, 1e9, 100.0, 42.0], &[Varied], |task, shared, _| translating(task, shared, |task, _| boxed(supertiles::Growth::new(task)?))),
        ],
    },
    Row {
        method: Method::Blocks, name: "blocks",
        help: "Clause learning with all valid blocks of cells as the tiles",
        configurations: &[
            configuration("", [34.0, 1e12, 0.0, 9.0], &[Refutes, Copied], |task, shared, copy| boxed(blocks::Blocks::new(task, shared, copy))),
        ],
    },
    Row {
        method: Method::Elimination, name: "elimination",
        help: "Clause learning with one variable for each wire of a circuit, and small gates joined",
        configurations: &[
            configuration("", [27.0, 1e12, 0.0, 4.5], &[Refutes], |task, shared, _| boxed(elimination::Elimination::new(task, shared)?)),
        ],
    },
    Row {
        method: Method::BitParallel, name: "bit-parallel",
        help: "Backtracks in 512 branches at once, where a few choices settle all the rest",
        configurations: &[
            configuration("", [30.0, 1e12, 0.0, 40.0], &[Refutes], |task, shared, _| boxed(bit_parallel::BitParallel::new(task, shared))),
        ],
    },
    Row {
        method: Method::Cdcl, name: "cdcl",
        help: "Conflict-driven clause learning on the whole region. It is the one method that always answers",
        configurations: &[
            configuration("restarts", [2.4, 1e9, 3500.0, 14.0], &[Refutes, Varied], |task, shared, _| boxed(cdcl::Restarts::new(task, shared))),
            configuration("long", [1.5, 1e12, 0.0, 27.0], &[Refutes, Varied, Copied, Complete], |task, shared, copy| boxed(cdcl::LongRun::new(task, shared, copy))),
        ],
    },
];

/// The number of configurations of all methods.
pub(super) const CONFIGURATION_COUNT: usize = {
    let (mut count, mut row) = (0, 0);
    while row < REGISTRY.len() {
        (count, row) = (count + REGISTRY[row].configurations.len(), row + 1);
    }
    count
};

/// Every configuration with its method, in the order of the table.
pub(super) const CONFIGURATIONS: [(Method, &Configuration); CONFIGURATION_COUNT] = {
    let mut all = [(REGISTRY[0].method, &REGISTRY[0].configurations[0]); CONFIGURATION_COUNT];
    let (mut number, mut row, mut own) = (0, 0, 0);
    while number < all.len() {
        all[number] = (REGISTRY[row].method, &REGISTRY[row].configurations[own]);
        (number, own) = (number + 1, own + 1);
        if own == REGISTRY[row].configurations.len() {
            (row, own) = (row + 1, 0);
        }
    }
    all
};

impl Configuration {
    pub fn is(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    /// How it is taken to stand until its worker is made.
    pub fn first_status(&self) -> Status {
        /// About one short turn.
        const REMAINING: Ticks = 20_000;
        Status::of(if self.is(AskedEarly) {
            Outlook::OnCourse { remaining: REMAINING }
        } else {
            Outlook::Probing
        })
    }
}

/// The name of a configuration as options and statistics have it, such as `sweep` or `lns-greedy`.
pub(super) fn full_name(number: usize) -> String {
    match CONFIGURATIONS[number] {
        (method, Configuration { name: "", .. }) => method.to_string(),
        (method, Configuration { name, .. }) => format!("{method}-{name}"),
    }
}

impl Method {
    /// Every method.
    pub const ALL: [Self; REGISTRY.len()] = {
        let (mut all, mut index) = ([Self::Cdcl; REGISTRY.len()], 0);
        while index < all.len() {
            all[index] = REGISTRY[index].method;
            assert!(all[index] as usize == index, "the rows are in the order of the variants");
            index += 1;
        }
        all
    };

    /// What it does, in one line.
    pub fn help(self) -> &'static str {
        REGISTRY[self as usize].help
    }
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(REGISTRY[*self as usize].name)
    }
}
