//! How FlatZinc solvers answer: with the values of the variables and a line of dashes, or with a word between
//! equals signs.

use std::io::{self, Read};
use std::process::ExitStatus;

use crate::engine::Failure;
use crate::oracle::flatzinc::Solution;
use crate::wang::Answer;

/// What a solver wrote, up to its first verdict. Any further solutions are ignored.
pub struct Output<'a> {
    solution: Solution<'a>,
    verdict: Option<Answer<()>>,
}

impl<'a> Output<'a> {
    pub fn new(solution: Solution<'a>) -> Self {
        Self { solution, verdict: None }
    }

    pub fn read(&mut self, source: impl Read) -> io::Result<()> {
        super::for_each_line(source, |_| false, |line| self.add(line))
    }

    fn add(&mut self, line: &str) {
        match line {
            _ if self.verdict.is_some() => {}
            "----------" => self.verdict = Some(Answer::Sat(())),
            "=====UNSATISFIABLE=====" => self.verdict = Some(Answer::Unsat),
            "=====UNKNOWN=====" => self.verdict = Some(Answer::Unknown),
            _ => self.solution.read_line(line),
        }
    }

    pub fn answer(self, exit: ExitStatus) -> Result<Answer, Failure> {
        match self.verdict {
            Some(Answer::Sat(())) if exit.success() => Ok(Answer::Sat(self.solution.tiling()?)),
            Some(Answer::Unsat) if exit.success() => Ok(Answer::Unsat),
            Some(Answer::Unknown) if exit.code().is_some() => Ok(Answer::Unknown),
            Some(_) => Err(Failure::Broken(format!("the solver answered, but ended with {exit}"))),
            None => Err(Failure::Broken(format!(
                "the solver printed no solution, `=====UNSATISFIABLE=====` or `=====UNKNOWN=====`, and ended \
                 with {exit}"
            ))),
        }
    }
}
