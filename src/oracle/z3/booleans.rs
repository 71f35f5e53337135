//! `wang-z3`: the region's [`Cnf`] on Z3's SAT core.
//!
//! Z3 takes nothing but terms, and making them costs far more than most searches. So it gets each
//! rule whole, in few terms, and derives the clauses itself: its name for the disjunction of a
//! colour's tiles is that colour's variable.

use z3::ast::{Bool, atmost};
use z3::{Solver, Tactic};

use super::{MAX_SYMBOL, check, finite_domain_solver, in_fresh_context, is_true};
use crate::oracle::cnf::template::Rule;
use crate::oracle::cnf::{Cnf, Literal, TooManyVariables};
use crate::wang::{Answer, Deadline, Region, TileSet};

/// The `sat` tactic copies its model between hash tables in a way that takes quadratic time. Up to
/// this many tile variables, that costs less than the tactic saves.
const MOST_FOR_TACTIC: u64 = 100_000;
/// Up to this many colours, at-most-one is stated for every pair.
const MOST_PAIRWISE: usize = 6;

/// The two ways to Z3's SAT core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Route {
    /// Rewrites nothing, and propagates at-most-one constraints natively.
    Tactic,
    /// Rewrites every term first, and is slow on cardinality constraints.
    FiniteDomain,
}

/// Decides a region. A tiling is not verified yet.
pub fn solve(tiles: &TileSet, region: &Region, deadline: Deadline) -> Result<Answer, TooManyVariables> {
    let cnf = Cnf::new(tiles, region)?;
    TooManyVariables::check(cnf.variables().into(), MAX_SYMBOL, "Z3")?;
    let is_small = region.active_cells() * tiles.len() as u64 <= MOST_FOR_TACTIC;
    Ok(solve_by(if is_small { Route::Tactic } else { Route::FiniteDomain }, &cnf, deadline))
}

fn solve_by(route: Route, cnf: &Cnf, deadline: Deadline) -> Answer {
    in_fresh_context(|| {
        let solver =
            if route == Route::Tactic { Tactic::new("sat").solver() } else { finite_domain_solver() };
        let mut loader = Loader { route, solver, constants: Vec::new() };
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
    })
}

struct Loader {
    route: Route,
    solver: Solver,
    /// By variable, made at first use.
    constants: Vec<Option<Bool>>,
}

impl Loader {
    fn assert(&mut self, rule: &Rule, offset: Literal) {
        match rule {
            Rule::SomeTile(tiles) => {
                let some_tile = self.any_of(tiles, offset);
                self.solver.assert(some_tile);
            }
            Rule::OneColor(showing) => {
                let colors: Vec<Bool> = showing.pairs().map(|sides| self.color(sides, offset)).collect();
                self.at_most_one(&colors);
            }
        }
    }

    fn at_most_one(&self, terms: &[Bool]) {
        if self.route == Route::Tactic {
            self.solver.assert(atmost(terms, 1));
        } else if terms.len() <= MOST_PAIRWISE {
            let negated: Vec<Bool> = terms.iter().map(Bool::not).collect();
            for (index, first) in negated.iter().enumerate() {
                negated[..index].iter().for_each(|second| self.solver.assert(Bool::or(&[first, second])));
            }
        } else {
            // The product encoding of the CNF, with a disjunction for each row and column.
            let width = terms.len().isqrt();
            let column = |first| Bool::or(&terms.iter().skip(first).step_by(width).collect::<Vec<&Bool>>());
            self.at_most_one(&terms.chunks(width).map(Bool::or).collect::<Vec<Bool>>());
            self.at_most_one(&(0..width).map(column).collect::<Vec<Bool>>());
        }
    }

    /// States that both cells show a colour or neither does, and returns the term for it.
    fn color(&mut self, [near, far]: [&[Literal]; 2], offset: Literal) -> Bool {
        let color = self.any_of(near, offset);
        // Two tiles that only ever meet each other can share a constant.
        if let ([_], [partner]) = (near, far)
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
        self.entry(variable).get_or_insert_with(|| Bool::new_const(variable)).clone()
    }

    fn entry(&mut self, variable: u32) -> &mut Option<Bool> {
        let index = variable as usize;
        if self.constants.len() <= index {
            self.constants.resize(index + 1, None);
        }
        &mut self.constants[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::common::{brute_force_count, random_problem};
    use crate::wang::{Problem, verify};

    #[test]
    fn the_route_for_large_regions_matches_brute_force() {
        for seed in 0..60 {
            let problem @ Problem { tiles, region } = &random_problem(seed, 4);
            let answer = solve_by(Route::FiniteDomain, &Cnf::new(tiles, region).unwrap(), Deadline::NEVER);
            let expected =
                if brute_force_count(problem, 1) == 1 { Answer::Sat(Ok(())) } else { Answer::Unsat };
            assert_eq!(answer.map(|tiling| verify(tiles, region, &tiling)), expected, "{problem:?}");
        }
    }

    #[test]
    fn the_product_encoding_allows_any_one_term_but_no_two() {
        let loader =
            Loader { route: Route::FiniteDomain, solver: finite_domain_solver(), constants: Vec::new() };
        let terms: Vec<Bool> = (0..11_u32).map(Bool::new_const).collect();
        loader.at_most_one(&terms);
        for (first, second) in (0..11).flat_map(|first| (first..11).map(move |second| (first, second))) {
            let outcome = loader.solver.check_assumptions(&[terms[first].clone(), terms[second].clone()]);
            assert_eq!(outcome == z3::SatResult::Sat, first == second, "{first} and {second}");
        }
    }
}
