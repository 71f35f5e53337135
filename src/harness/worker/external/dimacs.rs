//! How DIMACS solvers answer: with the `s` and `v` lines of the SAT competitions, or as MiniSat does, with a
//! bare word and a file that holds the model.

use std::io::{self, Read};
use std::process::ExitStatus;

use crate::harness::worker::ENDED_WITHOUT_ANSWER;
use crate::wang::Answer;

const SATISFIABLE: i32 = 10;
const UNSATISFIABLE: i32 = 20;
/// From clasp, whose model was the last one.
const SATISFIABLE_AND_EXHAUSTED: i32 = 30;

/// Where a solver wrote something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    StandardOutput,
    /// The file that `{model}` stands for. Here literals need no `v`.
    ModelFile,
}

/// What a solver wrote.
#[derive(Debug)]
pub struct Output {
    variables: u32,
    verdict: Option<Answer<()>>,
    /// By variable; empty until a line of literals comes.
    model: Vec<bool>,
    fault: Option<String>,
}

impl Output {
    pub fn new(variables: u32) -> Self {
        Self { variables, verdict: None, model: Vec::new(), fault: None }
    }

    pub fn read(&mut self, source: impl Read, channel: Channel) -> io::Result<()> {
        let may_be_model = |start: &[u8]| channel == Channel::ModelFile || start.starts_with(b"v");
        super::for_each_line(source, may_be_model, |line| {
            if let Err(fault) = self.add(line, channel) {
                self.fault.get_or_insert(fault);
            }
        })
    }

    fn add(&mut self, line: &str, channel: Channel) -> Result<(), String> {
        let mut words = line.split_ascii_whitespace();
        let verdict = match (words.next(), words.clone().next()) {
            (Some("s"), Some(word)) => verdict_in(word),
            // CaDiCaL's way to give up.
            (Some("c"), Some("UNKNOWN")) => Some(Answer::Unknown),
            (Some("v"), _) => return self.add_literals(words),
            (Some(first), _) if channel == Channel::ModelFile && first.parse::<i64>().is_ok() => {
                return self.add_literals(line.split_ascii_whitespace());
            }
            (Some(word), None) => verdict_in(word),
            _ => None,
        };
        match (&self.verdict, verdict) {
            (None | Some(Answer::Unknown), verdict @ Some(_)) => self.verdict = verdict,
            (Some(earlier), Some(later)) if later != *earlier && later != Answer::Unknown => {
                return Err("the solver gave two different answers".into());
            }
            _ => {}
        }
        Ok(())
    }

    fn add_literals<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        self.model.resize(self.variables as usize + 1, false);
        for word in words {
            let literal =
                word.parse().ok().filter(|literal: &i64| literal.unsigned_abs() <= self.variables.into());
            let literal =
                literal.ok_or_else(|| format!("{word:.40} in the model is not a literal of the CNF"))?;
            self.model[literal.unsigned_abs() as usize] = literal > 0;
        }
        Ok(())
    }

    pub fn answer(self, exit: ExitStatus) -> Result<Answer<Vec<bool>>, String> {
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        let Some(verdict) = self.verdict else {
            return Err(format!("{ENDED_WITHOUT_ANSWER} {exit}"));
        };
        match (verdict, exit.code()) {
            (Answer::Sat(()), Some(0 | SATISFIABLE | SATISFIABLE_AND_EXHAUSTED)) if self.model.is_empty() => {
                Err("the solver answered SAT, but gave no model on `v` lines or in a file; \
                     MiniSat needs `{cnf} {model}` in its command, and Glucose `-model`"
                    .into())
            }
            (Answer::Sat(()), Some(0 | SATISFIABLE | SATISFIABLE_AND_EXHAUSTED)) => {
                Ok(Answer::Sat(self.model))
            }
            (Answer::Unsat, Some(0 | UNSATISFIABLE)) => Ok(Answer::Unsat),
            // Solvers agree on no status for stopping at a limit of their own.
            (Answer::Unknown, Some(code)) if ![SATISFIABLE, UNSATISFIABLE].contains(&code) => {
                Ok(Answer::Unknown)
            }
            _ => Err(format!("the solver ended with {exit}, which does not fit its answer")),
        }
    }
}

fn verdict_in(word: &str) -> Option<Answer<()>> {
    match word {
        "SATISFIABLE" | "SAT" => Some(Answer::Sat(())),
        "UNSATISFIABLE" | "UNSAT" => Some(Answer::Unsat),
        // The last two are Z3's.
        "UNKNOWN" | "INDETERMINATE" | "INDET" | "unknown" | "timeout" => Some(Answer::Unknown),
        _ => None,
    }
}
