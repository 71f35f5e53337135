//! Reads a batch of tile sets, one to a line (JSON Lines), without holding the file in memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::collections::ClaimedVec;
use crate::input::InputError;
use crate::limits::Memory;
use crate::wang::{ProblemFileError, TileSet};

/// The longest line of a batch.
pub const MAX_LINE_BYTES: usize = 64 << 20;

/// A line of a batch that is no tile set.
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    /// The file cannot be read on.
    #[error("cannot read the file: {0}")]
    Io(#[from] io::Error),
    /// The line with this number has more than [`MAX_LINE_BYTES`].
    #[error("line {0}: it is longer than the limit of {limit} MiB", limit = MAX_LINE_BYTES >> 20)]
    TooLong(u64),
    /// The line with this number does not hold one whole object.
    #[error(r#"line {0}: a batch has one whole set on each line, such as {{"tiles": [[0, 1, 0, 1]]}}"#)]
    NotAnObject(u64),
    /// The line with this number has a carriage return in its middle.
    #[error("line {0}: lines must end in LF or CR LF, not in CR alone")]
    BareReturn(u64),
    /// The line is an object, but not a tile set.
    #[error("line {number}{}", after_line_number(.cause))]
    Set {
        /// The line's number, from 1.
        number: u64,
        /// What is wrong with it.
        cause: ProblemFileError,
    },
}

/// The reader of problems counts the one line that it is given as line 1.
fn after_line_number(cause: &ProblemFileError) -> String {
    let message = cause.to_string();
    message.strip_prefix("line 1").map_or_else(|| format!(": {message}"), str::to_owned)
}

/// A line that is not blank. It is parsed apart from the reading, so that threads can share that work.
#[derive(Clone, Debug)]
pub struct SetLine {
    number: u64,
    bytes: Vec<u8>,
}

impl SetLine {
    /// The tiles of the line, which is a problem file whose size may be missing.
    pub fn tile_set(&self) -> Result<TileSet, LineError> {
        let (number, line) = (self.number, self.bytes.trim_ascii_end());
        TileSet::from_batch_line(&String::from_utf8_lossy(line)).map_err(|cause| {
            match line.trim_ascii_start() {
                line if line.contains(&b'\r') => LineError::BareReturn(number),
                [b'{', .., b'}'] => LineError::Set { number, cause },
                _ => LineError::NotAnObject(number),
            }
        })
    }

    /// The JSON text of the line's `id`, if it has one.
    pub fn id(&self) -> Option<String> {
        #[derive(Deserialize)]
        struct Identified<'a> {
            #[serde(borrow)]
            id: &'a RawValue,
        }
        // Most batches have no ids, and their lines need not be parsed twice.
        let line = String::from_utf8_lossy(&self.bytes);
        let identified = line.contains("\"id\"").then(|| serde_json::from_str::<Identified<'_>>(&line));
        Some(identified?.ok()?.id.get().to_owned())
    }
}

/// The lines of a batch, in UTF-8 or, after a byte-order mark, UTF-16. It ends after its first error.
#[derive(Debug)]
pub struct SetLines {
    text: Option<BufReader<DecodeReaderBytes<File, Vec<u8>>>>,
    lines_read: u64,
    piece: Vec<u8>,
}

impl SetLines {
    /// Opens a file or a pipe.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let file = File::open(path).map_err(|cause| InputError::new(path, cause))?;
        let text = BufReader::with_capacity(1 << 16, DecodeReaderBytesBuilder::new().build(file));
        Ok(Self { text: Some(text), lines_read: 0, piece: Vec::new() })
    }

    fn read_line(&mut self) -> Result<Option<SetLine>, LineError> {
        let Some(text) = &mut self.text else { return Ok(None) };
        let mut bytes = ClaimedVec::new(&Memory::default());
        while bytes.trim_ascii().is_empty() {
            bytes.clear();
            self.lines_read += 1;
            // A line is read in pieces, so that a long one grows in claimed memory.
            while bytes.last() != Some(&b'\n') && bytes.len() <= MAX_LINE_BYTES {
                self.piece.clear();
                if text.take(1 << 16).read_until(b'\n', &mut self.piece)? == 0 {
                    break;
                }
                bytes.write_all(&self.piece)?;
            }
            match bytes.len() {
                0 => return Ok(None),
                1..=MAX_LINE_BYTES => {}
                _ => return Err(LineError::TooLong(self.lines_read)),
            }
        }
        Ok(Some(SetLine { number: self.lines_read, bytes: bytes.into_vec() }))
    }
}

impl Iterator for SetLines {
    type Item = Result<SetLine, LineError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_line().inspect_err(|_| self.text = None).transpose()
    }
}
