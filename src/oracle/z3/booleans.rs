//! `wang-z3`: the region's [`Cnf`] on Z3's SAT core.

use z3::ast::Bool;

use super::{check, in_fresh_context, is_true, sat_core};
use crate::oracle::cnf::{Cnf, TooManyVariables};
use crate::wang::{Answer, Deadline, Region, TileSet};

/// Decides a region. A tiling is not verified yet.
pub fn solve(tiles: &TileSet, region: &Region, deadline: Deadline) -> Result<Answer, TooManyVariables> {
    let cnf = Cnf::new(tiles, region)?;
    TooManyVariables::check(cnf.variables().into(), super::MAX_SYMBOL, "Z3")?;
    Ok(in_fresh_context(|| {
        let solver = sat_core();
        let loaded = cnf.load(deadline, |clause| {
            let term = |literal: &i32| {
                let variable = Bool::new_const(literal.unsigned_abs());
                if *literal < 0 { variable.not() } else { variable }
            };
            solver.assert(Bool::or(&clause.iter().map(term).collect::<Vec<Bool>>()));
        });
        if !loaded {
            return Answer::Unknown;
        }
        check(&solver, deadline)
            .map(|model| cnf.decode(|variable| is_true(&model, &Bool::new_const(variable))))
    }))
}
