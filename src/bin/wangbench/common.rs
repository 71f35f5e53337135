//! What all subcommands share: how they name files, print, and end.

use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use clap::builder::{PathBufValueParser, TypedValueParser};
pub use wangbench::harness::note;
use wangbench::input::{self, Input, InputError};
use wangbench::output::{OutputFile, sync_standard_output};
use wangbench::wang::{Problem, SideOrder, TileSet};

/// How a subcommand ends. An error becomes one message and exit status 2.
pub type Outcome<T = ExitCode> = Result<T, Box<dyn Error>>;

const BAD_INPUT: u8 = 2;
/// What a shell reports after SIGPIPE. Status 0 would read as an answer of `solve` or `verify`.
const CLOSED_PIPE: u8 = 141;

/// Reports an error, unless it is only that nobody reads the output any more.
pub fn exit_code(outcome: Outcome) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        let mut causes = std::iter::successors(Some(&*error), |&error| error.source());
        if causes.any(|cause| cause.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe)) {
            return CLOSED_PIPE.into();
        }
        note(format_args!("error: {error}"));
        BAD_INPUT.into()
    })
}

/// Writes a result to standard output, through a buffer. Unlike `println!`, it does not panic.
pub fn print(contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = contents(&mut out).and_then(|()| out.flush()).and_then(|()| sync_standard_output());
    written.map_err(|error| cannot_print(&error))
}

/// Says that `error` happened on standard output.
pub fn cannot_print(error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write to standard output: {error}"))
}

/// The `v` line of the SAT competitions.
pub fn write_assignment(out: &mut (impl Write + ?Sized), values: &[bool]) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    out.write_all(b"v")?;
    for (variable, &value) in (1_u64..).zip(values) {
        out.write_all(if value { b" " } else { b" -" })?;
        out.write_all(digits.format(variable).as_bytes())?;
    }
    out.write_all(b" 0\n")
}

/// The result of `work`, or `None` if it runs well past `timeout`. It is then left to end with the process.
///
/// Solvers heed their deadline between steps, but on a huge region one step can take many seconds.
pub fn abandon_after<T: Send + 'static>(
    timeout: Option<Duration>,
    work: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Option<T>> {
    /// The time that work gets to notice its own deadline, and to say how far it came.
    const GRACE: Duration = Duration::from_millis(250);
    let Some(timeout) = timeout else { return Ok(Some(work())) };
    let (sender, receiver) = mpsc::channel();
    let working = thread::Builder::new().spawn(move || _ = sender.send(work()))?;
    match receiver.recv_timeout(timeout.saturating_add(GRACE)) {
        Ok(result) => Ok(Some(result)),
        Err(RecvTimeoutError::Timeout) => Ok(None),
        Err(RecvTimeoutError::Disconnected) => {
            panic::resume_unwind(working.join().expect_err("it sent nothing"))
        }
    }
}

/// The `--output` flag of a command whose result otherwise goes to standard output.
#[derive(clap::Args)]
pub struct Destination {
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE", value_parser = output_path())]
    pub output: Option<PathBuf>,
}

impl Destination {
    /// Writes the result, which must not replace any of `inputs`.
    pub fn write(
        &self,
        inputs: &[&Path],
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Outcome {
        self.prepare(inputs)?.write(contents)
    }

    /// Checks before long work that its result can be written.
    pub fn prepare(&self, inputs: &[&Path]) -> Outcome<Prepared> {
        Ok(Prepared(self.output.as_deref().map(|path| OutputFile::prepare(path, inputs)).transpose()?))
    }
}

/// A [`Destination`] that has been checked.
pub struct Prepared(Option<OutputFile>);

impl Prepared {
    pub fn write(self, contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
        match self.0 {
            Some(file) => file.write(contents)?,
            None => print(contents)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

/// Reads a command's `FILE`: the file at `path`, or if there is none, the corpus case of that name.
pub fn read_input(path: &Path) -> Result<Input, InputError> {
    if let Some((path, bytes)) = corpus_case(path) {
        return Input::from_bytes(path, bytes);
    }
    let input = Input::read(path)?;
    if let Some(warning) = input.warning() {
        note(format_args!("warning: {}: {warning}", path.display()));
    }
    Ok(input)
}

/// The path and contents of the corpus case called `name`, unless a file has that name.
fn corpus_case(name: &Path) -> Option<(&'static Path, &'static [u8])> {
    name.to_str().filter(|_| !name.exists() || name.is_dir()).and_then(wangbench::harness::corpus_file)
}

/// Like [`read_input`], with a formula as its region.
pub fn read_problem(path: &Path) -> Result<Problem, InputError> {
    read_input(path)?.into_problem().map_err(|cause| InputError::new(path, cause))
}

/// Reads a command's `TILES`: a built-in set, a file or a corpus case.
pub fn read_tile_set(name: &Path, order: Option<SideOrder>) -> Result<TileSet, InputError> {
    input::read_tile_set(name, order).or_else(|error| match corpus_case(name) {
        Some((path, bytes)) => input::tile_set_from_bytes(path, bytes, order),
        None => Err(error),
    })
}

/// The `TILES` of a command, with its `--order`.
#[derive(clap::Args)]
pub struct TileSetName {
    /// A built-in set, a problem file, or a text file with four colours for each tile
    #[arg(value_parser = input_path())]
    pub tiles: PathBuf,
    /// The order of the sides in a text file, such as NESW, ENWS (slabbe) or NSWE (meyerphi/tiling)
    #[arg(long, value_name = "SIDES")]
    order: Option<SideOrder>,
}

impl TileSetName {
    /// Reads the set.
    pub fn read(&self) -> Result<TileSet, InputError> {
        read_tile_set(&self.tiles, self.order)
    }
}

/// Parses a width or height.
pub fn positive(text: &str) -> Result<u32, String> {
    let number = text.parse().ok().filter(|&number| number > 0);
    number.ok_or_else(|| format!("write a whole number from 1 to {}", u32::MAX))
}

/// Parses the name of a file to read, where `-` is standard input.
pub fn input_path() -> impl TypedValueParser<Value = PathBuf> {
    path_or("/dev/stdin")
}

/// Parses the name of a file to write, where `-` is standard output.
pub fn output_path() -> impl TypedValueParser<Value = PathBuf> {
    path_or("/dev/stdout")
}

fn path_or(stream: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(move |path| if path == *"-" { stream.into() } else { path })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_ignores_its_timeout_is_abandoned() {
        let (_never_sends, receiver) = mpsc::channel::<()>();
        assert_eq!(abandon_after(Some(Duration::ZERO), move || receiver.recv()).unwrap(), None);
    }

    #[test]
    fn work_that_ends_in_time_gives_its_result() {
        for timeout in [None, Some(Duration::MAX)] {
            assert_eq!(abandon_after(timeout, || 7).unwrap(), Some(7));
        }
    }
}
