//! A region as clauses, for Z3, Kissat and any solver that reads DIMACS.
//!
//! There is a variable per tile of each cell and per colour of each edge between two cells. A tile
//! implies its colours, and a colour implies that each of the two cells has a tile that shows it, so
//! unit propagation amounts to arc consistency. Clauses are made as they are asked for, never stored.

pub(super) mod template;

use std::io::{self, Write};
use std::ops::Range;

use crate::wang::{Region, Side, TileId, TileSet, Tiling};
use template::Template;

/// A variable's number, from 1, with a minus sign if it is negated.
pub type Literal = i32;

/// A region has more variables than a solver or a file format can number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the region needs {needed} variables, but the limit of {limited_by} is {limit}")]
pub struct TooManyVariables {
    needed: u64,
    limit: u32,
    limited_by: &'static str,
}

impl TooManyVariables {
    pub(super) fn check(needed: u64, limit: u32, limited_by: &'static str) -> Result<(), Self> {
        if needed <= limit.into() { Ok(()) } else { Err(Self { needed, limit, limited_by }) }
    }
}

/// The clauses that are satisfiable exactly when a region has a tiling.
///
/// ```
/// use wangbench::oracle::cnf::Cnf;
/// use wangbench::wang::{Region, TileSet};
/// let (tiles, region) = (TileSet::new([[0, 1, 0, 1], [2, 1, 2, 1]])?, Region::rectangle(3, 2)?);
/// let cnf = Cnf::new(&tiles, &region)?;
/// let mut text = Vec::new();
/// cnf.write_dimacs(&mut text)?;
/// assert!(String::from_utf8(text)?.contains(&format!("p cnf {} ", cnf.variables())));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cnf<'a> {
    tiles: &'a TileSet,
    region: &'a Region,
    /// Each position has this many variables: its tiles, then those of its east and south edges.
    stride: Literal,
    cell: Template,
    edges: [Edges; 2],
    /// If each tiling is to have one model, the variables of the east and south edges of the first position.
    exact: Option<[Range<Literal>; 2]>,
}

/// The templates of the edges on one side of a cell. Each is placed at the earlier of its two cells.
#[derive(Clone, Debug)]
struct Edges {
    side: Side,
    /// `None` if the box is one position long that way.
    inner: Option<Template>,
    /// From the last position of a line to the first, if they are joined.
    seam: Option<Template>,
}

impl<'a> Cnf<'a> {
    /// Numbers the variables, in a time that does not depend on the size of the region.
    pub fn new(tiles: &'a TileSet, region: &'a Region) -> Result<Self, TooManyVariables> {
        Self::encode(tiles, region, false)
    }

    /// Like [`new`](Self::new), with exactly one model for each tiling: a cell has at most one tile, and the
    /// variables that stand for nothing are false.
    pub fn exact(tiles: &'a TileSet, region: &'a Region) -> Result<Self, TooManyVariables> {
        Self::encode(tiles, region, true)
    }

    fn encode(tiles: &'a TileSet, region: &'a Region, is_exact: bool) -> Result<Self, TooManyVariables> {
        let mut variables = tiles.len() as Literal;
        let before_edges = [Side::East, Side::South].map(|side| {
            let before = variables;
            Template::edge(tiles, side, [0, 0], &mut variables);
            before
        });
        let exact = is_exact.then_some([before_edges[0]..before_edges[1], before_edges[1]..variables]);
        let cell = if is_exact { Template::exact_cell(tiles, &mut variables) } else { Template::cell(tiles) };
        let stride = variables.max(1);
        TooManyVariables::check(region.positions() * stride as u64, Literal::MAX as u32, "DIMACS")?;

        let edges = |side, before: Literal, step: Literal, len: u32, wraps: bool| {
            let last = (len - 1) as Literal * step;
            let between = |own, neighbor| Template::edge(tiles, side, [own, neighbor], &mut (own + before));
            Edges { side, inner: (len > 1).then(|| between(0, step)), seam: wraps.then(|| between(last, 0)) }
        };
        let (width, height, wrap) = (region.width(), region.height(), region.wrap());
        let edges = [
            edges(Side::East, before_edges[0], stride, width, wrap.x),
            edges(Side::South, before_edges[1], stride * width as Literal, height, wrap.y),
        ];
        Ok(Self { tiles, region, stride, cell, edges, exact })
    }

    /// The highest variable. Unless it is [exact](Self::exact), some are in no clause: those of holes and of edges on the boundary.
    pub fn variables(&self) -> u32 {
        self.region.positions() as u32 * self.stride as u32
    }

    /// The variable that is true if `tile` lies at `(x, y)`.
    pub fn tile_variable(&self, x: u32, y: u32, tile: TileId) -> u32 {
        (y * self.region.width() + x) * self.stride as u32 + u32::from(tile) + 1
    }

    /// Passes each clause to `visit`, until it fails.
    pub fn try_for_each_clause<E>(
        &self,
        mut visit: impl FnMut(&[Literal]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.false_variables().try_for_each(|variable| visit(&[-(variable as Literal)]))?;
        let mut moved = Vec::new();
        self.placed_templates().try_for_each(|(template, offset)| {
            template.clauses.iter().try_for_each(|clause| {
                moved.clear();
                moved.extend(clause.iter().map(|literal| literal + literal.signum() * offset));
                visit(&moved)
            })
        })
    }

    /// Writes the clauses as DIMACS CNF, in large pieces: `output` needs no buffer.
    pub fn write_dimacs(&self, mut output: impl Write) -> io::Result<()> {
        const PIECE: usize = 1 << 16;
        let placed: usize = self.placed_templates().map(|(template, _)| template.clauses.len()).sum();
        let (width, stride) = (self.region.width(), self.stride);
        let mut text = Vec::new();
        writeln!(text, "c Tile t lies at (x, y) if variable (y * {width} + x) * {stride} + t + 1 is true.")?;
        writeln!(text, "p cnf {} {}", self.variables(), placed + self.false_variables().count())?;
        let mut digits = itoa::Buffer::new();
        self.try_for_each_clause(|clause| -> io::Result<()> {
            for &literal in clause {
                text.extend_from_slice(digits.format(literal).as_bytes());
                text.push(b' ');
            }
            text.extend_from_slice(b"0\n");
            if text.len() >= PIECE {
                output.write_all(&text)?;
                text.clear();
            }
            Ok(())
        })?;
        output.write_all(&text)?;
        output.flush()
    }

    /// The tiling that a model stands for. A cell with no true tile stays empty, for the verifier to find.
    pub fn decode(&self, mut is_true: impl FnMut(u32) -> bool) -> Tiling {
        let mut tiling = Tiling::empty(self.region.width(), self.region.height());
        for (x, y) in self.region.cells() {
            tiling.set(x, y, self.tile_ids().find(|&tile| is_true(self.tile_variable(x, y, tile))));
        }
        tiling
    }

    fn tile_ids(&self) -> Range<TileId> {
        0..self.tiles.len() as TileId
    }

    /// The variables of the tiles that a prescribed colour or a pin rules out.
    pub(super) fn excluded_tiles(&self) -> impl Iterator<Item = u32> {
        let by_color = self.region.colored_sides().flat_map(move |(x, y, side, color)| {
            let others = self.tile_ids().filter(move |&tile| self.tiles.color_at(tile, side) != color);
            others.map(move |tile| self.tile_variable(x, y, tile))
        });
        let by_pin = self.region.pins().iter().flat_map(move |pin| {
            let others = self.tile_ids().filter(|tile| pin.tiles.binary_search(tile).is_err());
            others.map(|tile| self.tile_variable(pin.x, pin.y, tile))
        });
        by_color.chain(by_pin)
    }

    /// The excluded tiles, and in an exact encoding the variables of holes and of edges on the boundary.
    fn false_variables(&self) -> impl Iterator<Item = u32> {
        let region = self.region;
        let unused = self.exact.iter().flat_map(move |[east, south]| {
            let positions = (0..region.height()).flat_map(|y| (0..region.width()).map(move |x| (x, y)));
            positions.flat_map(move |(x, y)| {
                let unless_shared =
                    |side, edge: &Range<Literal>| region.neighbor(x, y, side).map_or(edge.clone(), |_| 0..0);
                let own = match region.contains(x, y) {
                    true => unless_shared(Side::East, east).chain(unless_shared(Side::South, south)),
                    false => (0..self.stride).chain(0..0),
                };
                own.map(move |index| self.tile_variable(x, y, 0) + index as u32)
            })
        });
        self.excluded_tiles().chain(unused)
    }

    /// The template of each cell and shared edge, with the number to add to its variables.
    pub(super) fn placed_templates(&self) -> impl Iterator<Item = (&Template, Literal)> {
        let offset = |(x, y)| self.tile_variable(x, y, 0) as Literal - 1;
        self.region.cells().flat_map(move |cell @ (x, y)| {
            let shared = self.edges.iter().filter_map(move |Edges { side, inner, seam }| {
                let neighbor = self.region.neighbor(x, y, *side)?;
                let (template, first) = if neighbor > cell { (inner, cell) } else { (seam, neighbor) };
                Some((template.as_ref().expect("an edge that exists has a template"), offset(first)))
            });
            std::iter::once((&self.cell, offset(cell))).chain(shared)
        })
    }
}
