//! The clauses of one cell and of one edge, which are the same everywhere in a region.
//!
//! Variables are numbered as if the cell were the first position; tile `t` is variable `t + 1`.

use std::collections::BTreeMap;

use super::Literal;
use crate::wang::{Color, Side, TileSet};

/// Up to this many literals, at-most-one is stated for every pair.
const MOST_PAIRWISE: usize = 16;

/// What a template says, for a solver that makes the clauses itself.
#[derive(Clone, Debug)]
pub(crate) enum Rule {
    /// One of these tiles lies in the cell.
    SomeTile(Vec<Literal>),
    /// Per colour, the tiles that show it on either side of an edge. A colour is shown on both sides
    /// or on neither, and at most one is.
    OneColor(Vec<[Vec<Literal>; 2]>),
}

/// A rule and its clauses, which move to any position by adding to their variables.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    #[cfg_attr(not(feature = "z3"), expect(dead_code))]
    pub(crate) rule: Rule,
    pub(super) clauses: Clauses,
}

type Clauses = Vec<Vec<Literal>>;

impl Template {
    pub(super) fn cell(tiles: &TileSet) -> Self {
        Self::new(Rule::SomeTile((1..=tiles.len() as Literal).collect()), &mut 0)
    }

    /// Like [`cell`](Self::cell), with at most one tile. New variables follow `last_variable`.
    pub(super) fn exact_cell(tiles: &TileSet, last_variable: &mut Literal) -> Self {
        let mut cell = Self::cell(tiles);
        at_most_one(&cell.clauses[0].clone(), &mut cell.clauses, last_variable);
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
        let mut showing: BTreeMap<Color, [Vec<Literal>; 2]> = BTreeMap::new();
        for (variable, tile) in (1..).zip(tiles.tiles()) {
            showing.entry(tile[side as usize]).or_default()[0].push(variable + own);
            showing.entry(tile[side.opposite() as usize]).or_default()[1].push(variable + neighbor);
        }
        Self::new(Rule::OneColor(showing.into_values().collect()), last_variable)
    }

    fn new(rule: Rule, last_variable: &mut Literal) -> Self {
        let mut clauses = Clauses::new();
        match &rule {
            Rule::SomeTile(tiles) => clauses.push(tiles.clone()),
            Rule::OneColor(showing) => {
                let colors = fresh_variables(showing.len(), last_variable);
                for (&color, both_cells) in colors.iter().zip(showing) {
                    for tiles in both_cells {
                        clauses.extend(tiles.iter().map(|&tile| vec![-tile, color]));
                        clauses.push([&[-color], &tiles[..]].concat());
                    }
                }
                at_most_one(&colors, &mut clauses, last_variable);
            }
        }
        Self { rule, clauses }
    }
}

/// Long lists take Chen's product encoding (2010), whose size is linear: the literals fill a
/// grid, each implies its row and its column, and at most one row and one column are true.
fn at_most_one(literals: &[Literal], clauses: &mut Clauses, last_variable: &mut Literal) {
    if literals.len() <= MOST_PAIRWISE {
        for (index, &first) in literals.iter().enumerate() {
            clauses.extend(literals[index + 1..].iter().map(|&second| vec![-first, -second]));
        }
        return;
    }
    let columns = fresh_variables(literals.len().isqrt(), last_variable);
    let rows = fresh_variables(literals.len().div_ceil(columns.len()), last_variable);
    for (&row, in_row) in rows.iter().zip(literals.chunks(columns.len())) {
        for (&column, &literal) in columns.iter().zip(in_row) {
            clauses.extend([vec![-literal, row], vec![-literal, column]]);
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
