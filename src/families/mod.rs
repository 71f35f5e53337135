//! Families of tiling problems. Their output is part of the interface: a family, a size and a seed
//! name the same problem on every machine and in every release.
//!
//! ```
//! let recipe: wangbench::families::Recipe = "pack:T4 12x20 0".parse()?;
//! assert_eq!(recipe.problem()?.tiles.len(), 16);
//! # Ok::<(), wangbench::families::FamilyError>(())
//! ```

mod circuits;
mod games;
mod lattice_paths;
mod named_sets;
mod networks;
mod packing;
mod random_sets;
mod recipe;
mod request;
mod sample_maps;

pub use recipe::{FamilyError, MAX_SIDE, Recipe, Size};
use request::Request;

use crate::wang::Problem;

/// The most pins in a generated problem.
const MOST_PINS: u32 = 1_000_000;

/// A kind of problem that a [`Recipe`] can name.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    /// Its name, and after a colon its parameters, as in `holed:PIECES,HOLES`.
    pub usage: &'static str,
    /// What its problems ask.
    pub summary: &'static str,
    build: Build,
}

type Build = fn(&mut Request<'_>) -> Result<Problem, FamilyError>;

const fn family(usage: &'static str, build: Build, summary: &'static str) -> Family {
    Family { usage, summary, build }
}

/// Every family of problems.
#[rustfmt::skip]
pub const FAMILIES: &[Family] = &[
    family("pack:PIECES", packing::rectangle, "Cover a rectangle with polyominoes"),
    family("pack-torus:PIECES", packing::torus, "Cover a torus with polyominoes"),
    family("holed:PIECES,HOLES", packing::holed, "Cover a rectangle with scattered holes"),
    family("mutilated", packing::mutilated, "Dominoes on a board without two opposite corners"),
    family("aztec", packing::aztec, "Dominoes on the Aztec diamond"),
    family("rooms:DOOR,HOLES", packing::rooms, "Dominoes in two rooms that are joined by a narrow door"),
    family("rep-tile:PIECE", packing::rep_tile, "Cover a polyomino, enlarged by the size, with copies of itself"),
    family("ice", lattice_paths::ice, "The six-vertex model with domain walls"),
    family("lozenges:PATHS", lattice_paths::lozenges, "Lozenges on a hexagon, as disjoint paths"),
    family("parity", lattice_paths::parity, "Lines that cannot end, and one that comes in"),
    family("bottleneck:GAP,PATHS", lattice_paths::bottleneck, "Disjoint paths through a gap in a wall"),
    family("numberlink:WIRES", lattice_paths::numberlink, "Join pairs of terminals by disjoint wires"),
    family("automaton:RULE", circuits::automaton, "Run a cellular automaton backwards from a row that it reached"),
    family("eden:RULE", circuits::eden, "Run a cellular automaton backwards from a random row"),
    family("factoring", circuits::factoring, "Run a multiplier backwards from a product"),
    family("prime", circuits::prime, "Run a multiplier backwards from a prime"),
    family("network:COMPARATORS", networks::network, "Run a network of comparators and crossing wires backwards"),
    family("random-set:TILES,COLORS", random_sets::rectangle, "Random tiles on a free rectangle"),
    family("random-torus:TILES,COLORS", random_sets::torus, "Random tiles on a torus"),
    family("corners:TILES,COLORS", random_sets::corners, "Random tiles with coloured corners"),
    family("planted-tiles:COLORS,EXTRA", random_sets::planted, "Random tiles inside the boundary of a hidden tiling"),
    family("edge-matching:COLORS", random_sets::edge_matching, "The turnable pieces of a random framed board"),
    family("game:THEME,SAMPLE", games::game, "A map from the windows of a random coast, dungeon or town"),
    family("free:SET", named_sets::free, "A built-in set on a free rectangle"),
    family("torus:SET", named_sets::torus, "A built-in set on a torus"),
    family("pinned:SET,PINS", named_sets::pinned, "A built-in set with random cells pinned to half of its tiles"),
    family("sparse-pins:PINS", named_sets::sparse_pins, "The set cohen with random cells pinned to one tile"),
    family("many-colors:COLORS", named_sets::many_colors, "Colours that count along each row"),
];

impl Family {
    /// The name without the parameters.
    pub fn name(&self) -> &'static str {
        split_parameters(self.usage).0
    }
}

/// The parts of `name:first,second`.
fn split_parameters(text: &str) -> (&str, Vec<&str>) {
    text.split_once(':').map_or((text, Vec::new()), |(name, list)| (name, list.split(',').collect()))
}
