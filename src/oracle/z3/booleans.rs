//! `wang-z3`: the region's [`Cnf`] on Z3's SAT core.
//!
//! Z3 takes nothing but terms, and making them costs far more than most searches. So it gets each
//! rule whole, in few terms, and derives the clauses itself: its name for the disjunction of a
//! colour's tiles is that colour's variable.

use z3::ast::{Bool, atmost};
use z3::{Solver, Tactic};

use super::{MAX_SYMBOL, check, in_fresh_context, is_true};
use crate::oracle::cnf::template::Rule;
use crate::oracle::cnf::{Cnf, Literal, TooManyVariables};
use crate::wang::{Answer, Deadline, Region, TileSet};

/// Decides a region. A tiling is not verified yet.
pub fn solve(tiles: &TileSet, region: &Region, deadline: Deadline) -> Result<Answer, TooManyVariables> {
    let cnf = Cnf::new(tiles, region)?;
    TooManyVariables::check(cnf.variables().into(), MAX_SYMBOL, "Z3")?;
    Ok(in_fresh_context(|| {
        let mut loader = Loader { solver: Tactic::new("sat").solver(), constants: Vec::new() };
        for (template, offset) in cnf.placed_templates() {
            if deadline.has_passed() {
                return Answer::Unknown;
            }
            loader.assert(&template.rule, offset);
        }
        for variable in cnf.excluded_tiles() {
            let excluded = loader.constant(variable).not();
            loader.solver.assert(excluded);
        }
        let answer = check(&loader.solver, deadline);
        answer.map(|model| cnf.decode(|variable| is_true(&model, &loader.constant(variable))))
    }))
}

struct Loader {
    solver: Solver,
    /// By variable, made at first use.
    constants: Vec<Option<Bool>>,
}

impl Loader {
    fn assert(&mut self, rule: &Rule, offset: Literal) {
        let term = match rule {
            Rule::SomeTile(tiles) => self.any_of(tiles, offset),
            Rule::OneColor(showing) => {
                let colors: Vec<Bool> = showing.iter().map(|sides| self.color(sides, offset)).collect();
                atmost(&colors, 1)
            }
        };
        self.solver.assert(term);
    }

    /// States that both cells show a colour or neither does, and returns the term for it.
    fn color(&mut self, [near, far]: &[Vec<Literal>; 2], offset: Literal) -> Bool {
        let color = self.any_of(near, offset);
        // Two tiles that only ever meet each other can share a constant.
        if let ([_], [partner]) = (&near[..], &far[..])
            && let unused @ None = self.entry((partner + offset) as u32)
        {
            *unused = Some(color.clone());
        } else {
            let shown_by_neighbor = self.any_of(far, offset);
            self.solver.assert(color.eq(shown_by_neighbor));
        }
        color
    }

    fn any_of(&mut self, tiles: &[Literal], offset: Literal) -> Bool {
        let mut constant = |tile: &Literal| self.constant((tile + offset) as u32);
        match tiles {
            [] => Bool::from_bool(false),
            [only] => constant(only),
            _ => Bool::or(&tiles.iter().map(constant).collect::<Vec<Bool>>()),
        }
    }

    fn constant(&mut self, variable: u32) -> Bool {
        // Regularly spaced names crowd together in Z3's hash tables. An odd factor keeps them distinct.
        let name = variable.wrapping_mul(0x9E37_79B1) & MAX_SYMBOL;
        self.entry(variable).get_or_insert_with(|| Bool::new_const(name)).clone()
    }

    fn entry(&mut self, variable: u32) -> &mut Option<Bool> {
        let index = variable as usize;
        if self.constants.len() <= index {
            self.constants.resize(index + 1, None);
        }
        &mut self.constants[index]
    }
}
