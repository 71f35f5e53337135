//! From a [`Problem`] to a problem file.

use std::io::{self, BufWriter, Write};

use super::BoxSide;
use super::values::ColorName;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{Color, EdgeRun, Problem, Region, Rules, Side, TileSet, Translation};

/// An entry of `edges` takes about as many bytes as this many entries of a border list.
const LIST_ENTRIES_PER_EDGE: u64 = 10;

/// Up to this many holes are written one by one, which is all that a simple reader understands.
const MOST_SINGLE_HOLES: u64 = 1_000_000;

impl Problem {
    /// Writes a problem file of plain tiles with the same tilings. It lists the tiles and every prescribed
    /// colour, and has none of the keys that need translating, so that any program can read it.
    pub fn write_json(&self, writer: impl Write) -> io::Result<()> {
        self.write_keys(&Form { edges: self.region.edges(), ..Form::default() }, writer)
    }

    /// Writes a problem file as the problem was stated: with its pieces or symbols, or with its `border`. It has
    /// a `comment` unless that is empty.
    pub fn write_stated_json(&self, comment: &str, writer: impl Write) -> io::Result<()> {
        let region = &self.region;
        let form = match (self.faithful_translation(), region.outline()) {
            (translation @ Some(_), _) => Form { translation, ..Form::default() },
            (None, border @ Some(_)) => Form { border, edges: region.stated_edges(), ..Form::default() },
            (None, None) => Form { edges: region.edges(), ..Form::default() },
        };
        self.write_keys(&Form { comment, ..form }, writer)
    }

    fn write_keys(&self, form: &Form<'_>, writer: impl Write) -> io::Result<()> {
        let Self { tiles, region } = self;
        let mut out = BufWriter::with_capacity(1 << 16, writer);
        let colors = Spellings::new(tiles, region.absent_colors())?;

        out.write_all(b"{")?;
        if !form.comment.is_empty() {
            write!(out, "\n  \"comment\": {},", serde_json::to_string(form.comment)?)?;
        }
        match form.translation {
            Some(translation) => write_rules(&mut out, translation)?,
            None => write_tiles(&mut out, tiles, &colors)?,
        }
        write!(out, ",\n  \"width\": {},\n  \"height\": {}", region.width(), region.height())?;
        if let Some(wrap) = region.wrap().name() {
            write!(out, ",\n  \"wrap\": \"{wrap}\"")?;
        }
        if let Some(color) = form.border {
            write!(out, ",\n  \"border\": {}", colors.of(color))?;
        }

        let mut is_listed = ClaimedVec::filled(false, form.edges.len(), &Memory::default())?;
        for side in Side::ALL {
            let border = BoxSide::new(region.width(), region.height(), side);
            let listed = choose_listed(form.edges, border, &mut is_listed)?;
            let runs = listed.iter().map(|&(start, index)| (start, form.edges[index as usize]));
            write_border(&mut out, border, runs, &colors)?;
        }
        if !region.holes().is_empty() {
            out.write_all(b",\n  \"holes\": [")?;
            write_holes(&mut out, region)?;
        }
        if is_listed.contains(&false) {
            let loose = form.edges.iter().zip(&is_listed).filter(|(_, is_listed)| !**is_listed);
            out.write_all(b",\n  \"edges\": [")?;
            write_edges(&mut out, region, loose.map(|(&run, _)| run), &colors)?;
        }
        match form.translation.filter(|translation| translation.are_given(region.pins())) {
            _ if region.pins().is_empty() => {}
            Some(translation) => write_given(&mut out, translation, region)?,
            None => write_pins(&mut out, tiles, region)?,
        }
        out.write_all(b"\n}\n")?;
        out.flush()
    }
}

/// Which keys state a problem.
#[derive(Default)]
struct Form<'a> {
    comment: &'a str,
    /// Its pieces or symbols take the place of the tiles.
    translation: Option<&'a Translation>,
    border: Option<Color>,
    /// The prescribed colours that neither of those implies.
    edges: &'a [EdgeRun],
}

impl TileSet {
    /// Writes a problem file without a region, which [`TileSet::from_json`] reads.
    pub fn write_json(&self, writer: impl Write) -> io::Result<()> {
        let mut out = BufWriter::new(writer);
        out.write_all(b"{")?;
        write_tiles(&mut out, self, &Spellings::new(self, [])?)?;
        out.write_all(b"\n}\n")?;
        out.flush()
    }
}

/// Writes the keys that describe the set.
fn write_tiles(out: &mut impl Write, tiles: &TileSet, colors: &Spellings) -> io::Result<()> {
    out.write_all(b"\n  \"tiles\": [")?;
    write_lines(out, tiles.tiles(), |out, tile| {
        write!(out, "[{}]", tile.map(|color| colors.of(color)).join(", "))
    })?;
    write_weights(out, tiles.weights())
}

fn write_rules(out: &mut impl Write, translation: &Translation) -> io::Result<()> {
    match translation.rules() {
        Rules::Pieces(pieces) => {
            out.write_all(b"\n  \"pieces\": [")?;
            write_lines(out, pieces, |out, piece| match (piece.turns(), piece.flips()) {
                (true, true) => write!(out, r#""{piece}""#),
                (turns, flips) => {
                    write!(out, r#"{{"shape": "{piece}", "turns": {turns}, "flips": {flips}}}"#)
                }
            })?;
        }
        Rules::Symbols(shift) => {
            let symbols = serde_json::to_string(&String::from_iter(shift.symbols()))?;
            write!(out, "\n  \"symbols\": {symbols},\n  \"forbidden\": [")?;
            write_lines(out, shift.forbidden(), |out, pattern| Ok(serde_json::to_writer(out, pattern)?))?;
        }
    }
    write_weights(out, translation.weights())
}

fn write_weights(out: &mut impl Write, weights: Option<&[f64]>) -> io::Result<()> {
    weights.map_or(Ok(()), |weights| write!(out, ",\n  \"weights\": {}", serde_json::to_string(weights)?))
}

fn write_pins(out: &mut impl Write, tiles: &TileSet, region: &Region) -> io::Result<()> {
    out.write_all(b",\n  \"pins\": [")?;
    write_lines(out, region.pins(), |out, pin| {
        let known = pin.tiles.partition_point(|&tile| usize::from(tile) < tiles.len());
        write!(out, r#"{{"x": {}, "y": {}, "tiles": {:?}}}"#, pin.x, pin.y, &pin.tiles[..known])
    })
}

/// Writes pins that are in reading order, and that each fix one symbol.
fn write_given(out: &mut impl Write, translation: &Translation, region: &Region) -> io::Result<()> {
    let mut pins = region.pins();
    let rows = pins.last().map_or(0, |last| last.y + 1);
    out.write_all(b",\n  \"given\": [")?;
    write_lines(out, 0..rows, |out, y| {
        let row;
        (row, pins) = pins.split_at(pins.partition_point(|pin| pin.y == y));
        translation.write_given(row, out)
    })
}

fn write_holes(out: &mut impl Write, region: &Region) -> io::Result<()> {
    if region.positions() - region.active_cells() > MOST_SINGLE_HOLES {
        return write_lines(out, region.holes(), |out, run| {
            write!(out, "[{}, {}, {}]", run.x, run.y, run.len)
        });
    }
    let holes = region.holes().iter().flat_map(|run| (run.x..run.x + run.len).map(|x| (x, run.y)));
    write_lines(out, holes, |out, (x, y)| write!(out, "[{x}, {y}]"))
}

/// Writes the items of an open list, one to a line, and closes it.
fn write_lines<W: Write, T>(
    out: &mut W,
    items: impl IntoIterator<Item = T>,
    mut write_item: impl FnMut(&mut W, T) -> io::Result<()>,
) -> io::Result<()> {
    for (index, item) in items.into_iter().enumerate() {
        out.write_all(if index == 0 { b"\n    " } else { b",\n    " })?;
        write_item(out, item)?;
    }
    out.write_all(b"\n  ]")
}

fn write_edges(
    out: &mut impl Write,
    region: &Region,
    runs: impl Iterator<Item = EdgeRun>,
    colors: &Spellings,
) -> io::Result<()> {
    let edges = runs.flat_map(|run| run.positions().map(move |(x, y)| (x, y, run)));
    write_lines(out, edges.filter(|&(x, y, _)| region.contains(x, y)), |out, (x, y, run)| {
        let (side, color) = (run.side, colors.of(run.color));
        write!(out, r#"{{"x": {x}, "y": {y}, "side": "{side}", "color": {color}}}"#)
    })
}

/// The start and the index of each run that belongs in the list of `border`, in order. It marks them in
/// `is_listed`. A run that overlaps an earlier one is left out, and so are all if `edges` is the shorter way to
/// write them.
fn choose_listed(
    runs: &[EdgeRun],
    border: BoxSide,
    is_listed: &mut ClaimedVec<bool>,
) -> Result<ClaimedVec<(u32, u32)>, OutOfMemory> {
    let on_side = runs.iter().zip(0..).filter(|(run, _)| run.side == border.side);
    let starts = on_side.filter_map(|(run, index)| Some((border.index(run.x, run.y)?, index)));
    let mut listed: ClaimedVec<(u32, u32)> = ClaimedVec::collect(starts, is_listed.memory())?;
    let covered: u64 = listed.iter().map(|&(_, index)| u64::from(runs[index as usize].len)).sum();
    if covered * LIST_ENTRIES_PER_EDGE < u64::from(border.len) {
        listed.clear();
    }
    listed.sort_unstable();
    let mut end = 0;
    listed.retain(|&(start, index)| {
        let is_clear = start >= end;
        if is_clear {
            (end, is_listed[index as usize]) = (start + runs[index as usize].len, true);
        }
        is_clear
    });
    Ok(listed)
}

/// Writes the key of one side of the box, from runs with their starts, which are in order and do not overlap.
fn write_border(
    out: &mut impl Write,
    border: BoxSide,
    runs: impl Iterator<Item = (u32, EdgeRun)>,
    colors: &Spellings,
) -> io::Result<()> {
    let mut runs = runs.peekable();
    match runs.peek() {
        None => return Ok(()),
        Some((_, run)) if run.len == border.len => {
            return write!(out, ",\n  \"{}\": {}", border.side, colors.of(run.color));
        }
        Some(_) => write!(out, ",\n  \"{}\": [", border.side)?,
    }
    let mut written = 0;
    let mut fill_to = |end: u32, entry: &str| {
        (std::mem::replace(&mut written, end)..end).try_for_each(|index| {
            out.write_all(entry.as_bytes())?;
            out.write_all(if index + 1 < border.len { b"," } else { b"]" })
        })
    };
    for (start, run) in runs {
        fill_to(start, "null")?;
        fill_to(start + run.len, colors.of(run.color))?;
    }
    fill_to(border.len, "null")
}

/// Each colour as JSON, and last a name that no tile has, for every colour without a name.
struct Spellings(Vec<String>);

impl Spellings {
    /// `absent` names colours that are on no tile, in ascending order.
    fn new<'a>(tiles: &'a TileSet, absent: impl IntoIterator<Item = (Color, &'a str)>) -> io::Result<Self> {
        let mut unused = String::from("on no tile");
        while tiles.color(&unused).is_some() {
            unused.push('\'');
        }
        let unused = ColorName::new(unused);
        let mut names: Vec<ColorName<'_>> =
            (0..).map_while(|color| tiles.color_name(color)).map(ColorName::new).collect();
        for (color, name) in absent {
            if usize::from(color) >= names.len() && tiles.color(name).is_none() {
                names.resize(color.into(), unused.clone());
                names.push(ColorName::new(name));
            }
        }
        names.push(unused);
        Ok(Self(names.iter().map(serde_json::to_string).collect::<Result<_, _>>()?))
    }

    fn of(&self, color: Color) -> &str {
        &self.0[usize::from(color).min(self.0.len() - 1)]
    }
}
