//! Reads the files that users name: formulas, problems, tile sets and tilings.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::collections::ClaimedVec;
use crate::formula::{self, Formula, ParseError, SyntaxError};
use crate::limits::{Memory, OutOfMemory};
use crate::reduction::Reduction;
use crate::wang::builtin::{self, UnknownSet};
use crate::wang::{
    Problem, ProblemFileError, RegionError, SideOrder, TileListError, TileSet, Tiling, TilingFileError,
};

/// The largest formula or problem file. Tiling files are streamed, and have no such limit.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// The contents of a `.cm13` or `.json` file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// A formula, which stands for its Yang–Zhang region.
    Formula(Formula),
    /// A tile set and a region.
    Problem(Problem),
}

/// A file that could not be used, and why.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", .path.display())]
pub struct InputError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    #[source]
    pub cause: InputCause,
}

/// What is wrong with an input file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InputCause {
    /// It cannot be opened or read.
    #[error("cannot read the file: {0}")]
    Io(#[from] io::Error),
    /// It has more than [`MAX_FILE_BYTES`].
    #[error("the file is larger than the limit of {} GiB", MAX_FILE_BYTES >> 30)]
    TooLarge,
    /// It is a problem, where only a formula will do.
    #[error("this is a problem file, but a formula is needed")]
    NotAFormula,
    /// It is a list of tiles, where a problem or a formula is needed.
    #[error(
        "this looks like a list of tiles, which has no region: `wangbench tiles FILE --order NESW --width W \
         --height H` makes a problem of it (a formula would start with `p cm13`)"
    )]
    OnlyTiles,
    /// It is a drawn board, where a problem or a formula is needed.
    #[error(
        "this looks like a drawn board: put its rows under the key `board` of a problem file, as in \
         {{\"pieces\": [\"L3\"], \"board\": [\"##.\", \"###\"]}}"
    )]
    OnlyBoard,
    /// It does not fit the memory.
    #[error("{0}")]
    Memory(#[from] OutOfMemory),
    /// A tile set is named that is neither a file nor built in.
    #[error("there is no such file, and {0}")]
    NoSuchSet(#[from] UnknownSet),
    /// An order of sides is given for something that is no list of tiles.
    #[error(
        "--order describes a list of tiles; a built-in set has its order, and a problem file the key `order`"
    )]
    NeedlessOrder,
    /// It is a bad formula.
    #[error(transparent)]
    Formula(#[from] ParseError),
    /// It is a bad problem.
    #[error(transparent)]
    Problem(#[from] ProblemFileError),
    /// It is a bad list of tiles.
    #[error(transparent)]
    TileList(#[from] TileListError),
    /// It is a formula whose region is too large.
    #[error(transparent)]
    Region(#[from] RegionError),
    /// It is a bad tiling.
    #[error(transparent)]
    Tiling(#[from] TilingFileError),
}

impl InputError {
    /// Blames the file at `path` for `cause`.
    pub fn new(path: &Path, cause: impl Into<InputCause>) -> Self {
        Self { path: path.to_owned(), cause: cause.into() }
    }
}

impl Input {
    /// Reads a formula or a problem, in UTF-8 or, after a byte-order mark, UTF-16.
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Self::from_bytes(path, &read_bytes(path)?)
    }

    /// Reads the contents of the file at `path`. They are a problem if the name ends in `.json` or
    /// the text starts with `{`, and otherwise a formula.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, InputError> {
        let text = decode(bytes).map_err(|cause| InputError::new(path, cause))?;
        let is_named_json = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
        let read = if is_named_json || text.trim_start().starts_with('{') {
            Problem::from_json(&text).map(Self::Problem).map_err(InputCause::from)
        } else {
            formula::parse(&text).map(Self::Formula).map_err(InputCause::from)
        };
        read.map_err(|cause| InputError::new(path, other_kind_of_file(&text, &cause).unwrap_or(cause)))
    }

    /// Advice for the author, if the file is valid but probably does not say what was meant.
    pub fn warning(&self) -> Option<&'static str> {
        matches!(self, Self::Problem(problem) if problem.region.seems_to_lack_outline()).then_some(
            "all four sides of the box have one colour, but sides that face holes are free, so pieces can \
             stick into the holes; to give those sides that colour too, write the key `border`",
        )
    }

    /// The problem itself, or the formula's region with the 23 tiles, unless that is too large.
    pub fn into_problem(self) -> Result<Problem, RegionError> {
        match self {
            Self::Formula(formula) => Ok(Reduction::new(&formula)?.problem),
            Self::Problem(problem) => Ok(problem),
        }
    }
}

/// What a text is instead, if `cause` says that it does not even start as a formula or a problem.
fn other_kind_of_file(text: &str, cause: &InputCause) -> Option<InputCause> {
    let (InputCause::Problem(ProblemFileError::NotAnObject)
    | InputCause::Formula(ParseError::Syntax { cause: SyntaxError::NoHeader(_), .. })) = cause
    else {
        return None;
    };
    if text.contains('#') && text.chars().all(|mark| mark.is_whitespace() || "#./".contains(mark)) {
        return Some(InputCause::OnlyBoard);
    }
    let has_header_word = text
        .split_whitespace()
        .take(4)
        .any(|word| ["p", "cm13"].iter().any(|it| word.eq_ignore_ascii_case(it)));
    let is_list =
        [Some(SideOrder::NESW), None].into_iter().any(|order| TileSet::from_list(text, order).is_ok());
    (is_list && !has_header_word).then_some(InputCause::OnlyTiles)
}

/// Reads a problem file, or a formula as its region.
pub fn read_problem(path: &Path) -> Result<Problem, InputError> {
    Input::read(path)?.into_problem().map_err(|cause| InputError::new(path, cause))
}

/// The built-in set called `name`, or else the tiles of that file: a problem whose size may be
/// missing, a formula, or a [list](TileSet::from_list) whose sides are in `order`.
pub fn read_tile_set(name: &Path, order: Option<SideOrder>) -> Result<TileSet, InputError> {
    match builtin::tile_set(&name.to_string_lossy()) {
        Ok(_) if order.is_some() => Err(InputError::new(name, InputCause::NeedlessOrder)),
        Ok(tiles) => Ok(tiles),
        Err(unknown) if matches!(name.try_exists(), Ok(false)) => Err(InputError::new(name, unknown)),
        Err(_) => tile_set_from_bytes(name, &read_bytes(name)?, order),
    }
}

/// Like [`read_tile_set`], for the contents of the file at `path`.
pub fn tile_set_from_bytes(
    path: &Path,
    bytes: &[u8],
    order: Option<SideOrder>,
) -> Result<TileSet, InputError> {
    let text = decode(bytes).map_err(|cause| InputError::new(path, cause))?;
    // A list may be in braces too, but then it has no key.
    let is_problem = text.trim_start().strip_prefix('{').is_some_and(|object| {
        object.split(['{', '[', '(', '}']).next().is_some_and(|start| start.contains(':'))
    });
    // The header and the clauses of a formula have four words each, as tiles do.
    let is_formula = || {
        text.split(['\n', '\r']).any(|line| {
            let mut words = line.split_whitespace();
            ["p", "cm13"]
                .iter()
                .all(|expected| words.next().is_some_and(|word| word.eq_ignore_ascii_case(expected)))
        })
    };
    let read = || -> Result<TileSet, InputCause> {
        if !is_problem && !is_formula() {
            Ok(TileSet::from_list(&text, order)?)
        } else if order.is_some() {
            Err(InputCause::NeedlessOrder)
        } else if is_problem {
            Ok(TileSet::from_json(&text)?)
        } else {
            formula::parse(&text)?;
            Ok(builtin::yang_zhang::tile_set())
        }
    };
    read().map_err(|cause| InputError::new(path, cause))
}

/// UTF-8 or, after a byte-order mark, UTF-16.
fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, OutOfMemory> {
    // Most files are text already. `decode` would first query the CPU, which under a hypervisor takes
    // longer than reading and reducing a small formula.
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(text.strip_prefix('\u{feff}').unwrap_or(text).into());
    }
    // At worst, each byte becomes a replacement character of three.
    Memory::default().check(3 * bytes.len() as u64)?;
    Ok(UTF_8.decode(bytes).0)
}

/// Reads a tiling file, in UTF-8 or, after a byte-order mark, UTF-16.
pub fn read_tiling(path: &Path) -> Result<Tiling, InputError> {
    let file = File::open(path).map_err(|cause| InputError::new(path, cause))?;
    let text = DecodeReaderBytesBuilder::new().build(file);
    Tiling::read_json(text).map_err(|cause| InputError::new(path, cause))
}

/// The bytes of a formula or problem file, unless there are more than [`MAX_FILE_BYTES`].
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, InputError> {
    let read = || {
        let file = File::open(path)?;
        let stated = file.metadata()?.len();
        if stated > MAX_FILE_BYTES {
            return Err(InputCause::TooLarge);
        }
        // A pipe states no size, so the reading is limited too.
        let mut bytes = ClaimedVec::with_capacity(stated as usize, &Memory::default())?;
        io::copy(&mut file.take(MAX_FILE_BYTES + 1), &mut bytes)?;
        if bytes.len() as u64 > MAX_FILE_BYTES { Err(InputCause::TooLarge) } else { Ok(bytes.into_vec()) }
    };
    read().map_err(|cause| InputError::new(path, cause))
}
