//! What all subcommands share: how they name files, print, and end.

use std::error::Error;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::builder::{PathBufValueParser, TypedValueParser};
use wangbench::output::OutputFile;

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

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Writes a result to standard output, through a buffer. Unlike `println!`, it does not panic.
pub fn print(contents: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let written = contents(&mut out).and_then(|()| out.flush());
    written.map_err(|error| io::Error::new(error.kind(), format!("cannot write to standard output: {error}")))
}

/// The `--output` flag of a command whose result otherwise goes to standard output.
#[derive(clap::Args)]
pub struct Destination {
    /// Write to this file instead of standard output
    #[arg(long, short, value_name = "FILE", value_parser = output_path())]
    output: Option<PathBuf>,
}

impl Destination {
    /// Writes the result, which must not replace any of `inputs`.
    pub fn write(
        &self,
        inputs: &[&Path],
        contents: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Outcome {
        match &self.output {
            Some(path) => OutputFile::prepare(path, inputs)?.write(contents)?,
            None => print(contents)?,
        }
        Ok(ExitCode::SUCCESS)
    }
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
