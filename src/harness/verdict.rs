//! From what a worker's process did to what it answered.

use nix::sys::signal::Signal;

use super::process::{Ending, Outcome};
use super::worker::{ENDED_WITHOUT_ANSWER, Reply};
use crate::records::Status;

/// The most of a worker's own words that goes into a message.
const QUOTED_CHARACTERS: usize = 400;

/// The worker's reply, or one that says why there is none. A witness is not looked at here.
pub(super) fn reply_of(outcome: &Outcome) -> Reply {
    let error = |what: String| {
        let errors = excerpt(&outcome.errors);
        let message = if errors.is_empty() { what } else { format!("{what}; standard error: {errors}") };
        Reply::new(Status::Error, Some(message))
    };
    match &outcome.ending {
        Ending::TimedOut => Reply::new(Status::Timeout, Some("stopped at the time limit".into())),
        Ending::OutOfMemory => out_of_memory(),
        Ending::NotStarted { cause, .. } => error(format!("the worker did not start: {cause}")),
        &Ending::Signalled(signal) => {
            let name = Signal::try_from(signal).map_or("unnamed", Signal::as_str);
            error(format!("the worker was killed by signal {signal} ({name})"))
        }
        // Z3 at the limit that its own `-memory` sets.
        Ending::Exited(0) if is_at_own_memory_limit(outcome) => {
            Reply::new(Status::Unknown, Some("the solver stopped at its own memory limit".into()))
        }
        Ending::Exited(0) => match outcome.output.trim_end().lines().last() {
            None => error("unreadable output: the worker printed nothing".into()),
            Some(line) => match serde_json::from_str::<Reply>(line) {
                Ok(Reply { status: Status::Error, message, .. }) => {
                    error(message.map_or("the worker reported an error".into(), |message| excerpt(&message)))
                }
                Ok(reply) => Reply {
                    message: reply.message.as_deref().map(excerpt),
                    answered_by: reply.answered_by.as_deref().map(excerpt),
                    ..reply
                },
                Err(cause) => {
                    error(format!("unreadable output ({}): {}", excerpt(&cause.to_string()), excerpt(line)))
                }
            },
        },
        Ending::Exited(code) => error(format!("the worker exited with status {code}")),
    }
}

fn is_at_own_memory_limit(outcome: &Outcome) -> bool {
    outcome.errors.contains("out of memory")
        && outcome.output.contains(&format!("{ENDED_WITHOUT_ANSWER} exit status: 101"))
}

pub(super) fn out_of_memory() -> Reply {
    Reply::new(Status::Memout, Some("over the memory limit".into()))
}

/// The start and the end of `text`, as one line.
fn excerpt(text: &str) -> String {
    let words: Vec<&str> =
        text.split(|c: char| c.is_control() || c == ' ').filter(|word| !word.is_empty()).collect();
    let mut characters: Vec<char> = words.join(" ").chars().collect();
    if characters.len() > QUOTED_CHARACTERS {
        characters.splice(QUOTED_CHARACTERS / 2..characters.len() - QUOTED_CHARACTERS / 2, " … ".chars());
    }
    characters.into_iter().collect()
}
