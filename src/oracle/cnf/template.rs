//! The clauses of one cell and of one edge, which are the same everywhere in a region.
//!
//! Variables are numbered as if the cell were the first position; tile `t` is variable `t + 1`.

use super::Literal;
use crate::wang::{Side, TileSet};

/// Up to this many literals, at-most-one is stated for every pair.
const MOST_PAIRWISE: usize = 16;

/// What a template says, for a solver that makes the clauses itself.
#[derive(Clone, Debug)]
pub(crate) enum Rule {
    /// One of these tiles lies in the cell.
    SomeTile(Vec<Literal>),
    /// For each colour two lists, of the tiles that show it on either side of an edge. A colour is shown on both
    /// sides or on neither, and at most one is.
    OneColor(Lists),
}

/// A rule and its clauses, which move to any position by adding to their variables.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    #[cfg_attr(not(feature = "z3"), expect(dead_code))]
    pub(crate) rule: Rule,
    pub(super) clauses: Lists,
}

/// Lists of literals, end to end. The largest tile set has 100,000 clauses for an edge, which take a megabyte so.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lists {
    literals: Vec<Literal>,
    ends: Vec<u32>,
}

impl Lists {
    fn push(&mut self, list: impl IntoIterator<Item = Literal>) {
        self.literals.extend(list);
        self.ends.push(self.literals.len() as u32);
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    fn get(&self, index: usize) -> &[Literal] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.literals[start as usize..self.ends[index] as usize]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[Literal]> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The lists, two at a time.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = [&[Literal]; 2]> {
        (0..self.len()).step_by(2).map(|index| [self.get(index), self.get(index + 1)])
    }

    fn fitted(mut self) -> Self {
        self.literals.shrink_to_fit();
        self.ends.shrink_to_fit();
        self
    }
}

impl Template {
    pub(super) fn cell(tiles: &TileSet) -> Self {
        Self::new(Rule::SomeTile((1..=tiles.len() as Literal).collect()), &mut 0)
    }

    /// Like [`cell`](Self::cell), with at most one tile. New variables follow `last_variable`.
    pub(super) fn exact_cell(tiles: &TileSet, last_variable: &mut Literal) -> Self {
        let mut cell = Self::cell(tiles);
        at_most_one(&Vec::from(cell.clauses.get(0)), &mut cell.clauses, last_variable);
        cell
    }

    /// The edge on `side` of a cell. The tile variables of that cell start after `own`, and those of
    /// its neighbour after `neighbor`. New variables follow `last_variable`.
    pub(super) fn edge(
        tiles: &TileSet,
        side: Side,
        [own, neighbor]: [Literal; 2],
        last_variable: &mut Literal,
    ) -> Self {
        let shown = (1..).zip(tiles.tiles()).flat_map(|(variable, tile)| {
            [
                (tile[side as usize], 0, variable + own),
                (tile[side.opposite() as usize], 1, variable + neighbor),
            ]
        });
        let (mut shown, mut showing) = (Vec::from_iter(shown), Lists::default());
        shown.sort_unstable();
        for of_color in shown.chunk_by(|one, other| one.0 == other.0) {
            for cell in [0, 1] {
                showing.push(of_color.iter().filter(|entry| entry.1 == cell).map(|entry| entry.2));
            }
        }
        Self::new(Rule::OneColor(showing.fitted()), last_variable)
    }

    fn new(rule: Rule, last_variable: &mut Literal) -> Self {
        let mut clauses = Lists::default();
        match &rule {
            Rule::SomeTile(tiles) => clauses.push(tiles.iter().copied()),
            Rule::OneColor(showing) => {
                let colors = fresh_variables(showing.len() / 2, last_variable);
                for (&color, both_cells) in colors.iter().zip(showing.pairs()) {
                    for tiles in both_cells {
                        tiles.iter().for_each(|&tile| clauses.push([-tile, color]));
                        clauses.push([-color].into_iter().chain(tiles.iter().copied()));
                    }
                }
                at_most_one(&colors, &mut clauses, last_variable);
            }
        }
        Self { rule, clauses: clauses.fitted() }
    }
}

/// Long lists take Chen's product encoding (2010), whose size is linear: the literals fill a
/// grid, each implies its row and its column, and at most one row and one column are true.
fn at_most_one(literals: &[Literal], clauses: &mut Lists, last_variable: &mut Literal) {
    if literals.len() <= MOST_PAIRWISE {
        for (index, &first) in literals.iter().enumerate() {
            literals[index + 1..].iter().for_each(|&second| clauses.push([-first, -second]));
        }
        return;
    }
    let columns = fresh_variables(literals.len().isqrt(), last_variable);
    let rows = fresh_variables(literals.len().div_ceil(columns.len()), last_variable);
    for (&row, in_row) in rows.iter().zip(literals.chunks(columns.len())) {
        for (&column, &literal) in columns.iter().zip(in_row) {
            clauses.push([-literal, row]);
            clauses.push([-literal, column]);
        }
    }
    at_most_one(&rows, clauses, last_variable);
    at_most_one(&columns, clauses, last_variable);
}

fn fresh_variables(count: usize, last_variable: &mut Literal) -> Vec<Literal> {
    let first = *last_variable + 1;
    *last_variable += count as Literal;
    (first..=*last_variable).collect()
}
