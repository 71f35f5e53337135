//! The tokens of a tiling file, read from a stream. Such a file can hold gigabytes of short
//! numbers, and a general JSON parser takes many times longer over them than solving did.

use std::io::{self, Read};

use super::{BLOCK, ZERO_ENTRY, have_one_digit};
use crate::limits::OutOfMemory;
use crate::wang::{NO_TILE, TileId};

/// Why a stream is not a tiling file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TilingFileError {
    /// The tiling does not fit the memory.
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
    /// The stream could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text is no tiling.
    #[error("line {line}, column {column}: {cause}")]
    Malformed {
        /// The line, from 1.
        line: u64,
        /// The byte in that line, from 1.
        column: u64,
        /// What is wrong there.
        cause: String,
    },
}

pub(super) type Scanned<T> = Result<T, TilingFileError>;

pub(super) struct Scanner<R> {
    source: R,
    buffer: Vec<u8>,
    /// The unread bytes are `buffer[next..end]`.
    next: usize,
    end: usize,
    /// The offsets in the stream of the buffer and of the current line.
    buffer_start: u64,
    line_start: u64,
    line: u64,
}

impl<R: Read> Scanner<R> {
    pub(super) fn new(source: R) -> Self {
        Self { source, buffer: vec![0; 1 << 16], next: 0, end: 0, buffer_start: 0, line_start: 0, line: 1 }
    }

    /// An error at the next byte.
    pub(super) fn error<T>(&self, cause: String) -> Scanned<T> {
        let column = self.buffer_start + self.next as u64 - self.line_start + 1;
        Err(TilingFileError::Malformed { line: self.line, column, cause })
    }

    #[cold]
    pub(super) fn unexpected<T>(&mut self, expected: &str) -> Scanned<T> {
        let found = match self.peek()? {
            None => "the end of the file".to_owned(),
            Some(0) => "a NUL byte (is the file binary, or UTF-16 without a byte-order mark?)".to_owned(),
            Some(byte @ b' '..=b'~') => format!("`{}`", char::from(byte)),
            Some(byte) => format!("the byte {byte:#04x}"),
        };
        self.error(format!("expected {expected}, found {found}"))
    }

    #[inline(always)]
    fn peek(&mut self) -> io::Result<Option<u8>> {
        if self.next < self.end { Ok(Some(self.buffer[self.next])) } else { self.refill_and_peek() }
    }

    #[cold]
    fn refill_and_peek(&mut self) -> io::Result<Option<u8>> {
        while self.next == self.end {
            match self.source.read(&mut self.buffer) {
                Ok(0) => return Ok(None),
                Ok(len) => {
                    (self.buffer_start, self.next, self.end) = (self.buffer_start + self.end as u64, 0, len)
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(Some(self.buffer[self.next]))
    }

    /// Skips white space, and returns the byte after it without taking it.
    #[inline(always)]
    pub(super) fn peek_token(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.peek()? {
                Some(b' ' | b'\t' | b'\r') => self.next += 1,
                Some(b'\n') => {
                    self.next += 1;
                    (self.line, self.line_start) = (self.line + 1, self.buffer_start + self.next as u64);
                }
                other => return Ok(other),
            }
        }
    }

    /// Takes `token` if it comes next.
    #[inline(always)]
    pub(super) fn take(&mut self, token: u8) -> io::Result<bool> {
        let found = self.peek_token()? == Some(token);
        self.next += usize::from(found);
        Ok(found)
    }

    #[inline(always)]
    pub(super) fn expect(&mut self, token: u8, expected: &str) -> Scanned<()> {
        if self.take(token)? { Ok(()) } else { self.unexpected(expected) }
    }

    /// Reads the items of an open list or object, and the `close` that ends it.
    pub(super) fn items(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Scanned<()>) -> Scanned<()> {
        let mut is_closed = self.take(close)?;
        while !is_closed {
            item(self)?;
            is_closed = self.take(close)?;
            if !is_closed && !self.take(b',')? {
                return self.unexpected(&format!("`,` or `{}`", char::from(close)));
            }
        }
        Ok(())
    }

    /// A key, and the colon after it.
    pub(super) fn key(&mut self) -> Scanned<String> {
        const LONGEST: usize = 64;
        self.expect(b'"', "a key in double quotes")?;
        let mut quoted = vec![b'"'];
        while let Some(byte) = self.peek()?.filter(|&byte| byte != b'\n' && quoted.len() < LONGEST) {
            self.next += 1;
            quoted.push(byte);
            if byte == b'"' {
                break;
            }
        }
        let Ok(key) = serde_json::from_slice(&quoted) else {
            return self.error("expected the key \"width\", \"height\" or \"rows\"".to_owned());
        };
        self.expect(b':', "`:`").map(|()| key)
    }

    /// A whole number up to `limit`, which is described by `what`.
    pub(super) fn number(&mut self, what: &str, limit: u32) -> Scanned<u32> {
        let Some(first @ b'0'..=b'9') = self.peek_token()? else { return self.unexpected(what) };
        self.next += 1;
        let mut value = u64::from(first - b'0');
        while let Some(digit @ b'0'..=b'9') = self.peek()? {
            if value == 0 {
                return self.error(format!("expected {what}, found a number with a leading zero"));
            }
            value = value * 10 + u64::from(digit - b'0');
            if value > u64::from(limit) {
                return self.error(format!("expected {what}, found a number past the limit of {limit}"));
            }
            self.next += 1;
        }
        // Array libraries write 7 as 7.0 once an array has held a missing value.
        let mut is_whole = true;
        if self.peek()? == Some(b'.') {
            (self.next, is_whole) = (self.next + 1, false);
            while self.peek()? == Some(b'0') {
                (self.next, is_whole) = (self.next + 1, true);
            }
        }
        if !is_whole || matches!(self.peek()?, Some(b'1'..=b'9' | b'e' | b'E')) {
            return self.error(format!("expected {what}, found a number with a fraction or an exponent"));
        }
        Ok(value as u32)
    }

    /// A tile number, or [`NO_TILE`] for `null`.
    pub(super) fn entry(&mut self) -> Scanned<TileId> {
        const EXPECTED: &str = "a tile number or null";
        if self.peek_token()? != Some(b'n') {
            return Ok(self.number(EXPECTED, u32::from(NO_TILE) - 1)? as TileId);
        }
        for letter in *b"null" {
            if self.peek()? != Some(letter) {
                return self.unexpected(EXPECTED);
            }
            self.next += 1;
        }
        Ok(NO_TILE)
    }

    /// Reads on while the buffer holds plain entries: up to five digits and a comma, perhaps after
    /// a space. Returns how many it put in `tiles`. Whatever stops it is left to [`Self::entry`].
    pub(super) fn plain_entries(&mut self, tiles: &mut [TileId]) -> usize {
        let (mut rest, mut count) = (&self.buffer[self.next..self.end], 0);
        for block in tiles.as_chunks_mut::<BLOCK>().0 {
            let filled = if let Some(text) = rest.first_chunk()
                && single_digits(text, block)
            {
                rest = &rest[text.len()..];
                BLOCK
            } else {
                block.iter_mut().map_while(|tile| plain_entry(&mut rest).map(|found| *tile = found)).count()
            };
            count += filled;
            if filled < BLOCK {
                break;
            }
        }
        self.next = self.end - rest.len();
        count
    }
}

/// Reads a block of entries that have one digit each, as most do, in a loop that vectorizes.
fn single_digits(text: &[u8; 2 * BLOCK], tiles: &mut [TileId; BLOCK]) -> bool {
    for (tile, &pair) in tiles.iter_mut().zip(text.as_chunks().0) {
        *tile = u16::from_le_bytes(pair).wrapping_sub(ZERO_ENTRY);
    }
    have_one_digit(tiles)
}

fn plain_entry(rest: &mut &[u8]) -> Option<TileId> {
    let entry = rest.strip_prefix(b" ").unwrap_or(rest);
    let digits = match entry {
        [b'0'..=b'9', b',', ..] => 1,
        [b'1'..=b'9', b'0'..=b'9', b',', ..] => 2,
        [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9', b',', ..] => 3,
        [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b',', ..] => 4,
        // Higher numbers may not fit a `TileId`.
        [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b'0'..=b'9', b',', ..] => 5,
        _ => return None,
    };
    *rest = &entry[digits + 1..];
    Some(entry[..digits].iter().fold(0, |value, digit| value * 10 + TileId::from(digit - b'0')))
}
