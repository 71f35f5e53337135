//! `--sat-solver`: write the CNF, run a DIMACS solver on it, and decode and verify its model.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use super::{Reply, Request};
use crate::engine::{self, Failure};
use crate::harness::process::{confine, nanoseconds};
use crate::oracle::cnf::Cnf;
use crate::wang::Answer;

/// Sent down the solver's pipe once it has exited: a child that it left behind may hold the pipe open.
const END: &[u8] = b"\0end of the solver's output\n";

pub fn measure(request: &Request, cnf_path: &Path) -> Result<Reply, Failure> {
    let mut solver_time = Duration::ZERO;
    let reply = super::measure::region(request, |problem| {
        let cnf = Cnf::new(&problem.tiles, &problem.region).map_err(Failure::broken)?;
        let written = File::create(cnf_path).and_then(|file| cnf.write_dimacs(file));
        written.map_err(|error| Failure::Broken(format!("cannot write {}: {error}", cnf_path.display())))?;
        let (output, exit, time) = run(&request.solver, cnf_path, cnf.variables())
            .map_err(|error| Failure::Broken(format!("cannot run the solver: {error}")))?;
        solver_time += time;
        let answer = output.answer(exit).map_err(Failure::Broken)?;
        engine::verified(problem, answer.map(|model| cnf.decode(|variable| model[variable as usize])).into())
    })?;
    // This process's own peak leaves the solver out; the supervisor's figure does not.
    Ok(Reply { solver_process_ns: Some(nanoseconds(solver_time)), process_peak_rss_kib: None, ..reply })
}

fn run(command: &[OsString], cnf: &Path, variables: u32) -> io::Result<(Output, ExitStatus, Duration)> {
    let (reader, mut writer) = io::pipe()?;
    let mut solver = Command::new(&command[0]);
    solver.args(&command[1..]).arg(cnf).stdout(writer.try_clone()?);
    confine(&mut solver, None)?;
    let reading = thread::spawn(move || Output::read(reader, variables));
    let started = Instant::now();
    let exit = solver.status()?;
    let time = started.elapsed();
    writer.write_all(&[b"\n", END].concat())?;
    Ok((reading.join().expect("reading does not panic")?, exit, time))
}

/// What a solver printed.
#[derive(Debug, Default)]
struct Output {
    verdict: Option<Answer<()>>,
    /// By variable; empty until a `v` line comes.
    model: Vec<bool>,
    fault: Option<String>,
}

impl Output {
    fn read(pipe: impl Read, variables: u32) -> io::Result<Self> {
        let (mut pipe, mut line, mut output) =
            (BufReader::with_capacity(1 << 16, pipe), Vec::new(), Self::default());
        loop {
            line.clear();
            // Only a model needs a long line; a flood of anything else must take no memory.
            let limit = if pipe.fill_buf()?.starts_with(b"v") { u64::MAX } else { 256 };
            if (&mut pipe).take(limit).read_until(b'\n', &mut line)? == 0 || line == END {
                return Ok(output);
            }
            if !line.ends_with(b"\n") {
                pipe.skip_until(b'\n')?;
            }
            if let Err(fault) = output.add(&String::from_utf8_lossy(&line), variables) {
                output.fault.get_or_insert(fault);
            }
        }
    }

    fn add(&mut self, line: &str, variables: u32) -> Result<(), String> {
        let mut words = line.split_ascii_whitespace();
        let verdict = match (words.next(), words.clone().next()) {
            (Some("s"), Some("SATISFIABLE")) => Answer::Sat(()),
            (Some("s"), Some("UNSATISFIABLE")) => Answer::Unsat,
            (Some("s"), Some("UNKNOWN" | "INDETERMINATE")) => Answer::Unknown,
            // CaDiCaL's way to give up.
            (Some("c"), Some("UNKNOWN")) if self.verdict.is_none() => Answer::Unknown,
            (Some("v"), _) => return self.add_literals(words, variables),
            _ => return Ok(()),
        };
        match self.verdict.replace(verdict.clone()) {
            Some(earlier) if earlier != verdict && earlier != Answer::Unknown => {
                Err("the solver printed two different `s` lines".into())
            }
            _ => Ok(()),
        }
    }

    fn add_literals<'a>(
        &mut self,
        words: impl Iterator<Item = &'a str>,
        variables: u32,
    ) -> Result<(), String> {
        self.model.resize(variables as usize + 1, false);
        for word in words {
            let literal =
                word.parse().ok().filter(|literal: &i64| literal.unsigned_abs() <= variables.into());
            let literal =
                literal.ok_or_else(|| format!("{word:.40} on a `v` line is not a literal of the CNF"))?;
            self.model[literal.unsigned_abs() as usize] = literal > 0;
        }
        Ok(())
    }

    fn answer(self, exit: ExitStatus) -> Result<Answer<Vec<bool>>, String> {
        match (self.fault, self.verdict, exit.code()) {
            (Some(fault), ..) => Err(fault),
            (_, Some(Answer::Sat(())), Some(0 | 10)) if self.model.is_empty() => {
                Err("the solver printed `s SATISFIABLE`, but no model on `v` lines".into())
            }
            (_, Some(Answer::Sat(())), Some(0 | 10)) => Ok(Answer::Sat(self.model)),
            (_, Some(Answer::Unsat), Some(0 | 20)) => Ok(Answer::Unsat),
            (_, Some(Answer::Unknown), Some(0)) => Ok(Answer::Unknown),
            (_, None, _) => Err(format!("the solver printed no `s` line, and ended with {exit}")),
            (_, Some(_), _) => Err(format!("the solver ended with {exit}, which does not fit its `s` line")),
        }
    }
}
