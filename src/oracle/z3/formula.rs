//! `boolean-z3`: the formula itself, with no region.

use z3::ast::Bool;

use super::{check, finite_domain_solver, in_fresh_context, is_true};
use crate::formula::Formula;
use crate::wang::{Answer, Deadline};

/// Decides a formula. An assignment is not checked yet.
pub fn decide_formula(formula: &Formula, deadline: Deadline) -> Answer<Vec<bool>> {
    in_fresh_context(|| {
        let solver = finite_domain_solver();
        let variables: Vec<Bool> = (0..formula.variables() as u32).map(Bool::new_const).collect();
        for clause in formula.clauses() {
            if deadline.has_passed() {
                return Answer::Unknown;
            }
            // Stated by position, so a variable that fills two of them has to be false.
            let [a, b, c] = clause.map(|variable| &variables[variable as usize]);
            solver.assert(Bool::or(&[a, b, c]));
            for (first, second) in [(a, b), (a, c), (b, c)] {
                solver.assert(Bool::or(&[first.not(), second.not()]));
            }
        }
        check(&solver, deadline)
            .map(|model| variables.iter().map(|variable| is_true(&model, variable)).collect())
    })
}
