//! `--sat-solver` and `--fzn-solver`: write the region in the solver's language, run the solver on that file,
//! and decode and verify its solution.

mod dimacs;
mod flatzinc;

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, PipeReader, Read, Write};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use super::{Reply, Request};
use crate::engine::{self, Failure};
use crate::harness::process::{confine, nanoseconds};
use crate::limits::Memory;
use crate::oracle::cnf::Cnf;
use crate::oracle::flatzinc::{FlatZinc, Table};
use crate::wang::{Answer, Problem};
use dimacs::Channel;

/// Sent down the solver's pipe once it has exited: a child that it left behind may hold the pipe open.
const END: &[u8] = b"\0end of the solver's output\n";
/// As much as is kept of a line that holds no model, so that a flood takes no memory.
const LONGEST_REMARK: u64 = 256;

/// Times the request's solver, which reads the region from the file `encoding`.
pub fn measure(request: &Request, encoding: &Path) -> Result<Reply, Failure> {
    let mut solver = Solver { request, encoding, time: Duration::ZERO };
    let reply = super::measure::region(request, |problem| {
        let answer = match &request.table {
            Some(table) => solver.decide_flatzinc(problem, table),
            None => solver.decide_dimacs(problem),
        };
        engine::verified(problem, answer?.into())
    })?;
    // This process's own peak leaves the solver out; the supervisor's figure does not.
    Ok(Reply { solver_process_ns: Some(nanoseconds(solver.time)), process_peak_rss_kib: None, ..reply })
}

struct Solver<'a> {
    request: &'a Request,
    encoding: &'a Path,
    /// For how long its processes have run.
    time: Duration,
}

impl Solver<'_> {
    fn decide_dimacs(&mut self, Problem { tiles, region }: &Problem) -> Result<Answer, Failure> {
        let cnf = Cnf::new(tiles, region).map_err(Failure::broken)?;
        self.write_encoding(|file| cnf.write_dimacs(file))?;
        // No iteration may be credited with the last one's model.
        self.request.model.iter().for_each(|model| _ = fs::remove_file(model));
        let mut output = dimacs::Output::new(cnf.variables());
        let exit = self.run(|pipe| output.read(pipe, Channel::StandardOutput)).map_err(cannot_run)?;
        if let Some(model) = self.request.model.as_ref().filter(|model| model.is_file()) {
            File::open(model).and_then(|file| output.read(file, Channel::ModelFile)).map_err(cannot_run)?;
        }
        let answer = output.answer(exit).map_err(Failure::Broken)?;
        Ok(answer.map(|model| cnf.decode(|variable| model[variable as usize])))
    }

    fn decide_flatzinc(
        &mut self,
        Problem { tiles, region }: &Problem,
        table: &Table,
    ) -> Result<Answer, Failure> {
        let model = FlatZinc::new(tiles, region);
        let mut output = flatzinc::Output::new(model.solution(&Memory::default())?);
        self.write_encoding(|file| model.write(table, file))?;
        let exit = self.run(|pipe| output.read(pipe)).map_err(cannot_run)?;
        output.answer(exit)
    }

    /// Syncing would be timed, but a network file system also reports a lost write when the file is closed.
    fn write_encoding(&self, write: impl FnOnce(&File) -> io::Result<()>) -> Result<(), Failure> {
        let written = File::create(self.encoding).and_then(|file| {
            write(&file)?;
            Ok(nix::unistd::close(OwnedFd::from(file))?)
        });
        written.map_err(|error| Failure::Broken(format!("cannot write {}: {error}", self.encoding.display())))
    }

    /// Runs the solver, while another thread reads its standard output up to [`END`].
    fn run(&mut self, read: impl FnOnce(PipeReader) -> io::Result<()> + Send) -> io::Result<ExitStatus> {
        thread::scope(|scope| {
            let (reader, mut writer) = io::pipe()?;
            let mut solver = Command::new(&self.request.solver[0]);
            solver.args(&self.request.solver[1..]).stdout(writer.try_clone()?);
            confine(&mut solver, None)?;
            let reading = thread::Builder::new().spawn_scoped(scope, move || read(reader))?;
            let started = Instant::now();
            let exit = solver.status()?;
            self.time += started.elapsed();
            writer.write_all(&[b"\n", END].concat())?;
            reading.join().expect("reading does not panic").map(|()| exit)
        })
    }
}

fn cannot_run(error: io::Error) -> Failure {
    Failure::Broken(format!("cannot run the solver: {error}"))
}

/// Passes each line of a solver's output to `visit`, without the space around it. A line is cut short unless
/// `may_be_long` accepts its start.
fn for_each_line(
    source: impl Read,
    may_be_long: impl Fn(&[u8]) -> bool,
    mut visit: impl FnMut(&str),
) -> io::Result<()> {
    let (mut source, mut line) = (BufReader::with_capacity(1 << 16, source), Vec::new());
    loop {
        line.clear();
        let limit = if may_be_long(source.fill_buf()?) { u64::MAX } else { LONGEST_REMARK };
        if (&mut source).take(limit).read_until(b'\n', &mut line)? == 0 || line == END {
            return Ok(());
        }
        if !line.ends_with(b"\n") {
            source.skip_until(b'\n')?;
        }
        visit(String::from_utf8_lossy(&line).trim());
    }
}
