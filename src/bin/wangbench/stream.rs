//! Prints lines as they are found: in large writes when they come quickly, and promptly when they do not.

use std::io::{self, Write};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

use wangbench::output::sync_standard_output;
use wangbench::solver::Reason;
use wangbench::wang::Tiling;

use crate::common::{Outcome, abandon_after, cannot_print, note};

/// No line waits longer than this, or for more bytes than these.
const LONGEST_WAIT: Duration = Duration::from_millis(20);
const MOST_WAITING_BYTES: usize = 1 << 16;

/// Standard output, which takes whole lines.
#[derive(Clone, Default)]
pub struct Lines(Arc<Mutex<Waiting>>);

#[derive(Default)]
struct Waiting {
    text: Vec<u8>,
    /// Why nothing more is printed.
    failure: Option<io::Error>,
}

impl Waiting {
    fn flush(&mut self) {
        if self.failure.is_none() {
            let mut out = io::stdout().lock();
            self.failure = out.write_all(&self.text).and_then(|()| out.flush()).err();
        }
        self.text.clear();
    }

    fn status(&self) -> io::Result<()> {
        self.failure.as_ref().map_or(Ok(()), |error| Err(cannot_print(error)))
    }
}

impl Lines {
    /// Prints the line that `append` adds to a text, with its line break.
    pub fn print(&self, append: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> io::Result<()> {
        let mut waiting = self.lock();
        append(&mut waiting.text)?;
        if waiting.text.len() >= MOST_WAITING_BYTES {
            waiting.flush();
        }
        waiting.status()
    }

    /// Prints a tiling file on one line.
    pub fn print_tiling(&self, tiling: &Tiling) -> io::Result<()> {
        self.print(|text| {
            // A cell takes at most five digits and a comma, and a row two brackets.
            let longest_row = 6 * tiling.width() as usize + 2;
            text.try_reserve(longest_row * tiling.height() as usize + 64)?;
            tiling.write_json_line(text);
            Ok(())
        })
    }

    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.0.lock().expect("nothing panics while it prints")
    }
}

/// Runs `produce`, and prints its lines. Those that it made before a failure are printed too.
pub fn stream<T>(produce: impl FnOnce(Lines) -> Outcome<T>) -> Outcome<T> {
    let lines = Lines::default();
    let produced = thread::scope(|scope| {
        let (_producing, ended) = mpsc::channel::<()>();
        let flushed = &lines;
        thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(LONGEST_WAIT) == Err(RecvTimeoutError::Timeout) {
                flushed.lock().flush();
            }
        })?;
        produce(lines.clone())
    });
    let mut waiting = lines.lock();
    waiting.flush();
    let printed = waiting.status();
    // Abandoned work must not be in the middle of a line when the process ends.
    waiting.failure = Some(io::ErrorKind::TimedOut.into());
    printed?;
    sync_standard_output().map_err(|error| cannot_print(&error))?;
    produced
}

/// How a listing ends: with everything, or with the reason why some may be missing.
pub type Listed = Result<Option<Reason>, Box<dyn std::error::Error + Send + Sync>>;

/// Streams a listing, and exits with 1 if it is cut short.
pub fn list(timeout: Option<Duration>, produce: impl FnOnce(Lines) -> Listed + Send + 'static) -> Outcome {
    let listed = stream(|lines| Ok(abandon_after(timeout, || produce(lines))?))?;
    match listed.unwrap_or(Ok(Some(Reason::Deadline))) {
        Ok(None) => Ok(ExitCode::SUCCESS),
        Ok(Some(reason)) => {
            let hint = if reason == Reason::Deadline { " (see --timeout-seconds)" } else { "" };
            note(format_args!("the list is incomplete: {reason}{hint}"));
            Ok(ExitCode::FAILURE)
        }
        Err(error) => Err(error),
    }
}
