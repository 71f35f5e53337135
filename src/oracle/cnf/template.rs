//! The clauses of one cell and of one edge, which are the same everywhere in a region.
//!
//! Variables are numbered as if the cell were the first position; tile `t` is variable `t + 1`.

use std::collections::BTreeMap;

use super::Literal;
use crate::wang::{Color, Side, TileSet};

/// Up to this many literals, at-most-one is stated for every pair.
const MOST_PAIRWISE: usize = 16;

/// Clauses that can be moved to any position by adding to their variables.
#[derive(Clone, Debug, Default)]
pub(super) struct Template {
    pub(super) clauses: Vec<Vec<Literal>>,
}

impl Template {
    /// A cell holds a tile.
    pub(super) fn cell(tiles: &TileSet) -> Self {
        Self { clauses: vec![(1..=tiles.len() as Literal).collect()] }
    }

    /// The edge on `side` of a cell has one colour, which the tiles on both sides of it show. The
    /// neighbour's variables are `neighbor` further on. New variables follow `last_variable`.
    pub(super) fn edge(tiles: &TileSet, side: Side, neighbor: Literal, last_variable: &mut Literal) -> Self {
        let mut showing: BTreeMap<Color, [Vec<Literal>; 2]> = BTreeMap::new();
        for (variable, tile) in (1..).zip(tiles.tiles()) {
            showing.entry(tile[side as usize]).or_default()[0].push(variable);
            showing.entry(tile[side.opposite() as usize]).or_default()[1].push(variable + neighbor);
        }
        let colors = fresh_variables(showing.len(), last_variable);
        let mut template = Self::default();
        for (&color, both_cells) in colors.iter().zip(showing.values()) {
            for supports in both_cells {
                template.clauses.extend(supports.iter().map(|&tile| vec![-tile, color]));
                template.clauses.push([&[-color], &supports[..]].concat());
            }
        }
        template.at_most_one(&colors, last_variable);
        template
    }

    /// Long lists take Chen's product encoding (2010), whose size is linear: the literals fill a
    /// grid, each implies its row and its column, and at most one row and one column are true.
    fn at_most_one(&mut self, literals: &[Literal], last_variable: &mut Literal) {
        if literals.len() <= MOST_PAIRWISE {
            for (index, &first) in literals.iter().enumerate() {
                self.clauses.extend(literals[index + 1..].iter().map(|&second| vec![-first, -second]));
            }
            return;
        }
        let columns = fresh_variables(literals.len().isqrt(), last_variable);
        let rows = fresh_variables(literals.len().div_ceil(columns.len()), last_variable);
        for (&row, in_row) in rows.iter().zip(literals.chunks(columns.len())) {
            for (&column, &literal) in columns.iter().zip(in_row) {
                self.clauses.extend([vec![-literal, row], vec![-literal, column]]);
            }
        }
        self.at_most_one(&rows, last_variable);
        self.at_most_one(&columns, last_variable);
    }
}

fn fresh_variables(count: usize, last_variable: &mut Literal) -> Vec<Literal> {
    let first = *last_variable + 1;
    *last_variable += count as Literal;
    (first..=*last_variable).collect()
}
