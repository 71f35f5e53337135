//! Reads a proof a line at a time.

use std::io::{BufRead, ErrorKind};

use super::budget::Budget;
use super::{Fault, Refusal, TooLarge};
use crate::collections::ClaimedVec;
use crate::wang::Side;

/// The longest line of a proof.
pub const MAX_LINE_BYTES: u64 = 64 << 20;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub struct Reader<'a> {
    input: &'a mut dyn BufRead,
    budget: &'a Budget<'a>,
    text: ClaimedVec<u8>,
    line: u64,
    /// Whether `text` holds a step that has not been handed out.
    pending: bool,
}

impl<'a> Reader<'a> {
    /// Reads the header.
    pub fn open(input: &'a mut dyn BufRead, budget: &'a Budget) -> Result<Self, Refusal> {
        const HEADER: &str = "`wang-proof 1`, with which a proof starts";
        let mut reader =
            Self { input, budget, text: ClaimedVec::new(budget.memory), line: 0, pending: false };
        if !reader.advance()? || reader.first_word() != b"wang-proof" {
            return Err(reader.malformed(HEADER));
        } else if reader.text.trim_ascii_end().contains(&b'\r') {
            return Err(reader.malformed("lines that end in LF or CRLF, not in CR alone"));
        }
        let mut header = reader.expect("wang-proof", HEADER)?;
        if header.number::<u64>()? != 1 {
            return Err(header.malformed("version 1 of the format, the only one that this checker reads"));
        }
        header.finish()?;
        Ok(reader)
    }

    /// Moves to a step that has not been handed out, past blank lines and comments. False at the end.
    fn advance(&mut self) -> Result<bool, Refusal> {
        while !self.pending {
            self.read_line()?;
            if self.text.is_empty() {
                return Ok(false);
            }
            if self.line == 1 && self.text.starts_with(BYTE_ORDER_MARK) {
                self.text.drain(..BYTE_ORDER_MARK.len());
            }
            self.pending = self.text.trim_ascii_start().first().is_some_and(|&first| first != b'#');
        }
        Ok(true)
    }

    /// Replaces the text by the next line with its line feed, or by nothing at the end.
    fn read_line(&mut self) -> Result<(), Refusal> {
        self.text.clear();
        self.line += 1;
        while !self.text.ends_with(b"\n") {
            let buffered = match self.input.fill_buf() {
                Ok([]) => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                buffered => buffered?,
            };
            let len = memchr::memchr(b'\n', buffered).map_or(buffered.len(), |at| at + 1);
            if (self.text.len() + len) as u64 > MAX_LINE_BYTES {
                return Err(TooLarge::Line(self.line).into());
            }
            self.text.extend_from_slice(&buffered[..len])?;
            self.input.consume(len);
            self.budget.pass(4 * len)?;
        }
        Ok(())
    }

    /// The first word of the next step.
    pub fn keyword(&mut self) -> Result<&[u8], Refusal> {
        if self.advance()? && (self.text.ends_with(b"\n") || self.first_word() == b"end") {
            Ok(self.first_word())
        } else {
            Err(self.malformed("a step, but the proof is cut off before its `end`"))
        }
    }

    fn first_word(&self) -> &[u8] {
        self.text.trim_ascii_start().split(u8::is_ascii_whitespace).next().unwrap_or_default()
    }

    /// The rest of the next step, if it starts with `keyword`.
    pub fn step(&mut self, keyword: &str) -> Result<Option<Step<'_>>, Refusal> {
        if self.keyword()? != keyword.as_bytes() {
            return Ok(None);
        }
        self.pending = false;
        let rest = &self.text.trim_ascii_start()[keyword.len()..];
        Ok(Some(Step { rest, len: self.text.len(), line: self.line }))
    }

    /// The rest of the next step, which must start with `keyword`.
    pub fn expect(&mut self, keyword: &str, expected: &'static str) -> Result<Step<'_>, Refusal> {
        self.keyword()?;
        let refusal = self.malformed(expected);
        self.step(keyword)?.ok_or(refusal)
    }

    /// Reads `end`, or says what else was `expected`.
    pub fn end(&mut self, expected: &'static str) -> Result<(), Refusal> {
        self.expect("end", expected)?.finish()
    }

    /// Makes sure that no step is left.
    pub fn finish(mut self) -> Result<(), Refusal> {
        if self.advance()? { Err(self.malformed("nothing after `end`")) } else { Ok(()) }
    }

    /// Blames the step that was read last.
    pub fn invalid(&self, fault: Fault) -> Refusal {
        Refusal::Invalid { line: self.line, fault }
    }

    fn malformed(&self, expected: &'static str) -> Refusal {
        Refusal::Malformed { line: self.line, column: 1, expected }
    }
}

/// What is left of a step's line.
pub struct Step<'a> {
    rest: &'a [u8],
    len: usize,
    line: u64,
}

impl Step<'_> {
    /// Whether only spaces are left.
    pub fn is_done(&mut self) -> bool {
        self.rest = self.rest.trim_ascii_start();
        self.rest.is_empty()
    }

    /// Like [`is_done`](Self::is_done), but it leaves the spaces for the next word.
    pub fn is_last_word(&self) -> bool {
        self.rest.trim_ascii_start().is_empty()
    }

    pub fn finish(&mut self) -> Result<(), Refusal> {
        if self.is_done() { Ok(()) } else { Err(self.malformed("the end of the line")) }
    }

    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn at_space(&self) -> bool {
        self.rest.first().is_none_or(u8::is_ascii_whitespace)
    }

    pub fn require_space(&self) -> Result<(), Refusal> {
        if self.at_space() { Ok(()) } else { Err(self.malformed("a space")) }
    }

    /// Passes over `byte`, if it is next.
    #[inline]
    pub fn skip(&mut self, byte: u8) -> bool {
        let is_next = self.rest.first() == Some(&byte);
        self.rest = &self.rest[usize::from(is_next)..];
        is_next
    }

    #[inline]
    pub fn require(&mut self, byte: u8, expected: &'static str) -> Result<(), Refusal> {
        if self.skip(byte) { Ok(()) } else { Err(self.malformed(expected)) }
    }

    /// A whole number, after a space.
    pub fn number<T: TryFrom<i128>>(&mut self) -> Result<T, Refusal> {
        self.require_space()?;
        self.rest = self.rest.trim_ascii_start();
        let sign = if self.skip(b'-') { -1 } else { 1 };
        let number = sign * i128::from(self.digits::<u64>()?);
        // A type that has no negative numbers has no -0 either.
        T::try_from(sign).and(T::try_from(number)).map_err(|_| self.malformed("a number that is in range"))
    }

    /// A number without a sign, right here.
    #[inline]
    pub fn digits<T: TryFrom<u64>>(&mut self) -> Result<T, Refusal> {
        let mut number = Some(0_u64);
        let before = self.rest.len();
        while let [digit @ b'0'..=b'9', rest @ ..] = self.rest {
            number = number.and_then(|number| number.checked_mul(10)?.checked_add(u64::from(digit - b'0')));
            self.rest = rest;
        }
        if self.rest.len() == before {
            return Err(self.malformed("a number"));
        }
        number
            .and_then(|number| number.try_into().ok())
            .ok_or_else(|| self.malformed("a number that is in range"))
    }

    /// The letter of a side, after any spaces.
    #[inline]
    pub fn side(&mut self) -> Result<Side, Refusal> {
        self.rest = self.rest.trim_ascii_start();
        let found = b"nesw".iter().position(|&letter| self.skip(letter));
        found.map(|index| Side::ALL[index]).ok_or_else(|| self.malformed("a side: n, e, s or w"))
    }

    pub fn invalid(&self, fault: Fault) -> Refusal {
        Refusal::Invalid { line: self.line, fault }
    }

    #[cold]
    pub fn malformed(&self, expected: &'static str) -> Refusal {
        Refusal::Malformed { line: self.line, column: self.len - self.rest.len() + 1, expected }
    }
}
