//! The keys of a problem file, read from any format that serde reads.

use std::fmt;

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::lists::{NameId, Names, SideColors, SideVisitor, Strings, each, refusal};
use super::values::{
    ColorName, Edge, Holes, JoinedSides, ListedPiece, Natural, Pin, Symbols, Text, Tiles, Weight,
};
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::wang::region::Draft;
use crate::wang::{MAX_TILES, Piece, RulesError, Side, TileSetError};

/// The last one belongs to the lines of a batch alone.
const KEYS: [&str; 21] = [
    "tiles",
    "order",
    "pieces",
    "symbols",
    "forbidden",
    "given",
    "weights",
    "width",
    "height",
    "board",
    "wrap",
    "border",
    "north",
    "east",
    "south",
    "west",
    "holes",
    "edges",
    "pins",
    "comment",
    "id",
];

/// What is read from the keys, which decides those that must be there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Problem,
    /// A region for tiles that the caller has.
    Region,
    TileSet,
    /// A tile set on a line of a batch, which may have an `id`.
    BatchLine,
}

/// An entry of `edges`.
pub(super) struct NamedEdge {
    pub x: u32,
    pub y: u32,
    pub side: Side,
    pub color: NameId,
}

/// The values of a problem file. A key whose value is null counts as absent.
pub(super) struct Keys<'de> {
    wanted: Wanted,
    /// The keys that have a value, in the file's order.
    present: Vec<&'static str>,
    pub tiles: Option<Tiles<'de>>,
    pub order: Option<String>,
    pub pieces: Vec<Piece>,
    pub symbols: Option<Symbols>,
    pub forbidden: Strings,
    pub given: Strings,
    pub weights: Vec<f64>,
    pub board: Strings,
    pub border: Option<NameId>,
    pub sides: [Option<SideColors>; 4],
    pub edges: ClaimedVec<NamedEdge>,
    pub names: Names,
    /// It has the size, the wrap, the holes and the pins.
    pub region: Draft,
    /// The index and the highest tile number of each pin whose number is higher than all before it.
    pub record_pins: Vec<(usize, u32)>,
    /// What ended the reading, if it was a lack of memory. A format's own errors only carry text.
    pub shortage: Option<OutOfMemory>,
}

impl<'de> Keys<'de> {
    pub fn new(wanted: Wanted, memory: &Memory) -> Self {
        Self {
            wanted,
            present: Vec::new(),
            tiles: None,
            order: None,
            pieces: Vec::new(),
            symbols: None,
            forbidden: Strings::new(memory),
            given: Strings::new(memory),
            weights: Vec::new(),
            board: Strings::new(memory),
            border: None,
            sides: [const { None }; 4],
            edges: ClaimedVec::new(memory),
            names: Names::new(memory),
            region: Draft::new(0, 0, memory),
            record_pins: Vec::new(),
            shortage: None,
        }
    }

    pub fn has(&self, key: &str) -> bool {
        debug_assert!(KEYS.contains(&key));
        self.present.contains(&key)
    }

    pub fn read<D: Deserializer<'de>>(&mut self, keys: D) -> Result<(), D::Error> {
        keys.deserialize_map(self)
    }

    /// Reads the value of `key`, which is not null.
    fn read_value<D: Deserializer<'de>>(&mut self, key: &'static str, value: D) -> Result<(), D::Error> {
        self.present.push(key);
        let Self { names, region, shortage, .. } = self;
        let mut add_strings = |strings: &mut Strings, value, expected| {
            each(value, expected, shortage, |Text(text)| Ok(strings.push(&text)?))
        };
        match key {
            "tiles" => self.tiles = Some(Tiles::deserialize(value)?),
            "order" => self.order = Some(String::deserialize(value)?),
            "symbols" => self.symbols = Some(Symbols::deserialize(value)?),
            "width" => region.width = Natural::deserialize(value)?.0,
            "height" => region.height = Natural::deserialize(value)?.0,
            "wrap" => region.wrap = JoinedSides::deserialize(value)?.0,
            "forbidden" => {
                add_strings(&mut self.forbidden, value, "a list of patterns, such as [\"oo\", \"o/o\"]")?
            }
            "given" => add_strings(&mut self.given, value, "a list of rows, such as [\"o??\", \"??o\"]")?,
            "board" => add_strings(&mut self.board, value, "a list of rows, such as [\"..##\", \"####\"]")?,
            "pieces" => self.read_pieces(value)?,
            "weights" => each(value, "a list of positive numbers", shortage, |Weight(weight)| {
                self.weights.push(weight);
                if self.weights.len() > MAX_TILES { Err(TileSetError::TooManyTiles.into()) } else { Ok(()) }
            })?,
            "border" => {
                let name = names.number(&ColorName::deserialize(value)?);
                self.border = Some(name.map_err(|cause| refusal(cause.into(), shortage))?);
            }
            "north" | "east" | "south" | "west" => {
                let side =
                    Side::ALL.iter().position(|side| side.to_string() == key).expect("it names a side");
                let visitor = SideVisitor { names, memory: region.memory(), shortage };
                self.sides[side] = Some(value.deserialize_any(visitor)?);
            }
            "holes" => each(value, "a list of positions", shortage, |Holes(run)| Ok(region.add_holes(run)?))?,
            "edges" => each(value, "a list of edges", shortage, |Edge { x, y, side, color }| {
                Ok(self.edges.push(NamedEdge { x: x.0, y: y.0, side, color: names.number(&color)? })?)
            })?,
            "pins" => self.read_pins(value)?,
            "comment" => _ = Text::deserialize(value)?,
            "id" => _ = IgnoredAny::deserialize(value)?,
            _ => unreachable!("every key is read"),
        }
        Ok(())
    }

    fn read_pieces<D: Deserializer<'de>>(&mut self, value: D) -> Result<(), D::Error> {
        let mut cells = 0;
        each(
            value,
            "a list of pieces, such as [\"L3\", \"###/.#.\"]",
            &mut self.shortage,
            |ListedPiece(piece)| {
                cells += piece.cells().len();
                self.pieces.push(piece);
                // Up to here the translation can say how many tiles it would need.
                if cells > 4 * MAX_TILES {
                    Err(RulesError::TooIntricate(cells as u64).into())
                } else {
                    Ok(())
                }
            },
        )
    }

    fn read_pins<D: Deserializer<'de>>(&mut self, value: D) -> Result<(), D::Error> {
        let mut index = 0;
        each(value, "a list of pins", &mut self.shortage, |Pin { x, y, tiles }| {
            // After a number that no set has, later pins cannot be the first at fault.
            let is_record = |&highest: &u32| {
                self.record_pins
                    .last()
                    .is_none_or(|&(_, record)| record < highest && record < MAX_TILES as u32)
            };
            self.record_pins.extend(tiles.highest.filter(is_record).map(|highest| (index, highest)));
            index += 1;
            Ok(self.region.add_pin(x.0, y.0, tiles.numbers)?)
        })
    }

    fn check_required<E: Error>(&self) -> Result<(), E> {
        if self.wanted != Wanted::Region && !["tiles", "pieces", "symbols"].iter().any(|key| self.has(key)) {
            return Err(E::custom("missing field `tiles`, or in its place `pieces` or `symbols`"));
        }
        let needs_size = matches!(self.wanted, Wanted::Problem | Wanted::Region) && !self.has("board");
        match ["width", "height"].into_iter().find(|key| needs_size && !self.has(key)) {
            Some(key) => {
                Err(E::custom(format_args!("missing field `{key}`: give width and height, or a board")))
            }
            None => Ok(()),
        }
    }
}

impl<'de> Visitor<'de> for &mut Keys<'de> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object with the keys of a problem")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let known = if self.wanted == Wanted::BatchLine { &KEYS[..] } else { &KEYS[..KEYS.len() - 1] };
        let mut is_seen = [false; KEYS.len()];
        while let Some(Text(name)) = map.next_key()? {
            let place = known.iter().position(|key| *key == name);
            let place = place.ok_or_else(|| Error::unknown_field(&name, known))?;
            if std::mem::replace(&mut is_seen[place], true) {
                return Err(Error::duplicate_field(KEYS[place]));
            }
            map.next_value_seed(ValueOf { key: KEYS[place], keys: self })?;
        }
        self.check_required()
    }
}

/// Reads the value of one key into `keys`, unless it is null.
struct ValueOf<'a, 'de> {
    key: &'static str,
    keys: &'a mut Keys<'de>,
}

impl<'de> DeserializeSeed<'de> for ValueOf<'_, 'de> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        value.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for ValueOf<'_, 'de> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the value of `{}`", self.key)
    }

    fn visit_none<E: Error>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_some<D: Deserializer<'de>>(self, value: D) -> Result<(), D::Error> {
        self.keys.read_value(self.key, value)
    }
}
