//! The `.cm13` format, read as leniently as people write DIMACS files.

use std::fmt;

use super::{Clause, Formula, FormulaError};
use crate::collections::ClaimedVec;
use crate::limits::Memory;

/// The most variables that a file may declare. It bounds the time spent reading a formula whose
/// region is then refused: at this size, only one that is nearly all clauses `v v v` has a region.
pub const MAX_VARIABLES: u64 = 5_000_000;

/// Why a text is not a formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    /// Something is wrong at one place.
    #[error("line {line}, column {column}: {cause}")]
    Syntax {
        /// Counted from 1.
        line: usize,
        /// Counted in characters, from 1.
        column: usize,
        /// What is wrong there.
        cause: SyntaxError,
    },
    /// The clauses are well written, but are not cubic or do not fit the memory.
    #[error(transparent)]
    Clauses(#[from] FormulaError),
}

/// What is wrong at one place of a `.cm13` file. A `String` describes what was found there.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    /// Something else stands where the header belongs.
    #[error("expected the header `p cm13 VARIABLES CLAUSES`, found {0}")]
    NoHeader(String),
    /// The header is that of DIMACS CNF.
    #[error(
        "`p cnf` declares OR clauses, but here a clause means that exactly one position is true; \
         if yours do, write the header `p cm13 VARIABLES CLAUSES`"
    )]
    Cnf,
    /// There is another header.
    #[error("a second header: a file holds one formula")]
    SecondHeader,
    /// A count in the header is no positive number.
    #[error("expected a count of 1 or more in the header `p cm13 VARIABLES CLAUSES`, found {0}")]
    BadCount(String),
    /// A count in the header is past [`MAX_VARIABLES`].
    #[error(
        "the count {0} is past the limit of {MAX_VARIABLES} variables and clauses \
         (and a formula's region has a limit of 2000000000 positions)"
    )]
    CountTooLarge(String),
    /// The two counts in the header differ.
    #[error("the header declares {variables} variables and {clauses} clauses, but the counts must be equal")]
    CountsDiffer {
        /// The number of variables.
        variables: u64,
        /// The number of clauses.
        clauses: u64,
    },
    /// The text ends early.
    #[error("too few clauses: the header declares {declared}, but the input ends after {found}")]
    TooFewClauses {
        /// The number of clauses in the header.
        declared: u64,
        /// The number of clauses read.
        found: usize,
    },
    /// The text goes on after the last clause.
    #[error("too many clauses: the header declares {declared}, but another one starts here")]
    TooManyClauses {
        /// The number of clauses in the header.
        declared: u64,
    },
    /// A clause has only this many variables.
    #[error("the clause ends after {0} variable(s), but every clause has exactly three")]
    ShortClause(usize),
    /// A clause does not end after three variables.
    #[error("expected 0 after three variables, found {0}: the 0 is missing, or the clause is too long")]
    LongClause(String),
    /// A variable has a minus sign.
    #[error("the variable {0} is negative, but nothing is negated in a monotone formula")]
    Negative(String),
    /// A word in a clause is no number.
    #[error("expected a variable's number, found {0}")]
    NotANumber(String),
    /// A variable is past the header's count.
    #[error("the variable {found} is out of range: the header declares variables 1 to {variables}")]
    OutOfRange {
        /// The variable as it is written.
        found: String,
        /// The number of variables.
        variables: u64,
    },
}

/// Reads the text of a `.cm13` file. [`Input::read`](crate::input::Input::read) reads the file itself.
///
/// ```
/// let formula = wangbench::formula::parse("p cm13 3 3\n1 1 2 0\n1 2 3 0\n2 3 3 0\n")?;
/// assert!(formula.is_satisfied_by(&[false, true, false]));
/// # Ok::<(), wangbench::formula::ParseError>(())
/// ```
pub fn parse(text: &str) -> Result<Formula, ParseError> {
    let mut words = Words::new(text);
    let declared = read_header(&mut words).map_err(|cause| words.locate(cause))?;
    // A clause takes six bytes at the very least, whatever the header says.
    let room = (declared as usize).min(text.len() / 6);
    let mut clauses = ClaimedVec::with_capacity(room, &Memory::default()).map_err(FormulaError::from)?;
    read_clauses(&mut words, declared, &mut clauses).map_err(|cause| words.locate(cause))?;
    Ok(Formula::new(clauses.into_vec())?)
}

/// The number of variables and of clauses.
fn read_header(words: &mut Words<'_>) -> Result<u64, SyntaxError> {
    let first = words.next_outside_comments();
    if !first.eq_ignore_ascii_case("p") {
        return Err(SyntaxError::NoHeader(describe(first)));
    }
    match words.next_word() {
        format if format.eq_ignore_ascii_case("cm13") => {}
        format if format.eq_ignore_ascii_case("cnf") => return Err(SyntaxError::Cnf),
        format => return Err(SyntaxError::NoHeader(describe(format))),
    }
    let mut count = || {
        let word = words.next_outside_comments();
        match number(word) {
            Some(count @ 1..=MAX_VARIABLES) => Ok(count),
            Some(0) | None => Err(SyntaxError::BadCount(describe(word))),
            Some(_) => Err(SyntaxError::CountTooLarge(describe(word))),
        }
    };
    let (variables, clauses) = (count()?, count()?);
    if variables == clauses { Ok(clauses) } else { Err(SyntaxError::CountsDiffer { variables, clauses }) }
}

fn read_clauses(
    words: &mut Words<'_>,
    declared: u64,
    clauses: &mut ClaimedVec<Clause>,
) -> Result<(), SyntaxError> {
    let (mut clause, mut filled) = ([0; 3], 0);
    loop {
        let word = words.next_outside_comments();
        let is_end = matches!(word, "" | "%");
        match number(word) {
            None if is_end && filled == 0 => break,
            None if !is_end => return Err(misplaced(word)),
            // The end of the input closes the last clause as well as a 0 does.
            Some(0) | None if filled < 3 => return Err(SyntaxError::ShortClause(filled)),
            Some(1..) if clauses.len() as u64 == declared => {
                return Err(SyntaxError::TooManyClauses { declared });
            }
            Some(1..) if filled == 3 => return Err(SyntaxError::LongClause(describe(word))),
            Some(variable @ 1..) if variable > declared => {
                return Err(SyntaxError::OutOfRange { found: describe(word), variables: declared });
            }
            Some(variable @ 1..) => {
                clause[filled] = variable as u32 - 1;
                filled += 1;
            }
            Some(0) | None => {
                clauses.push_reserved(clause);
                filled = 0;
                if is_end {
                    break;
                }
            }
        }
    }
    let found = clauses.len();
    if found as u64 == declared { Ok(()) } else { Err(SyntaxError::TooFewClauses { declared, found }) }
}

/// The value of a word of digits, which stops growing at `u64::MAX`.
fn number(word: &str) -> Option<u64> {
    let append = |value: u64, byte: u8| {
        byte.is_ascii_digit().then(|| value.saturating_mul(10).saturating_add(u64::from(byte - b'0')))
    };
    word.bytes().try_fold(0, append).filter(|_| !word.is_empty())
}

/// Why a word that is no number cannot stand among the clauses.
fn misplaced(word: &str) -> SyntaxError {
    if word.eq_ignore_ascii_case("p") {
        SyntaxError::SecondHeader
    } else if word.strip_prefix('-').and_then(number).is_some() {
        SyntaxError::Negative(describe(word))
    } else {
        SyntaxError::NotANumber(describe(word))
    }
}

/// A word as a message shows it: short, and with nothing in it that a terminal would obey.
fn describe(word: &str) -> String {
    const SHOWN: usize = 24;
    let start: String = word.chars().take(SHOWN).collect();
    if word.is_empty() {
        "the end of the input".to_owned()
    } else if start.contains('\0') {
        "a NUL byte (is the file binary, or UTF-16 without a byte-order mark?)".to_owned()
    } else {
        format!("`{}{}`", start.escape_debug(), if start.len() < word.len() { "…" } else { "" })
    }
}

/// The words of a text. Lines and columns are counted only for an error.
struct Words<'a> {
    text: &'a str,
    /// The byte range of the word read last.
    start: usize,
    end: usize,
    line_end: char,
}

impl<'a> Words<'a> {
    fn new(text: &'a str) -> Self {
        // A comment may hold any byte, so a lone CR ends a line only in a file that has no other ends.
        let line_end = if text.contains('\n') { '\n' } else { '\r' };
        Self { text, start: 0, end: 0, line_end }
    }

    /// The next word, which is empty at the end of the text.
    fn next_word(&mut self) -> &'a str {
        let rest = self.text[self.end..].trim_start();
        if rest.is_empty() {
            self.start = self.end;
            return rest;
        }
        let word = &rest[..rest.find(char::is_whitespace).unwrap_or(rest.len())];
        self.start = self.text.len() - rest.len();
        self.end = self.start + word.len();
        word
    }

    fn next_outside_comments(&mut self) -> &'a str {
        loop {
            let word = self.next_word();
            if !word.starts_with(['c', 'C']) {
                return word;
            }
            let comment = &self.text[self.start..];
            self.end = self.start + comment.find(self.line_end).unwrap_or(comment.len());
        }
    }

    /// Places `cause` at the word read last.
    fn locate(&self, cause: SyntaxError) -> ParseError {
        let before = &self.text[..self.start];
        let in_line = before.rsplit(self.line_end).next().unwrap_or(before);
        let line = before.matches(self.line_end).count() + 1;
        ParseError::Syntax { line, column: in_line.chars().count() + 1, cause }
    }
}

/// The text of the formula's `.cm13` file.
impl fmt::Display for Formula {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "p cm13 {0} {0}", self.variables())?;
        self.clauses().iter().try_for_each(|[a, b, c]| writeln!(formatter, "{} {} {} 0", a + 1, b + 1, c + 1))
    }
}
