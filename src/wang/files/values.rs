//! The values in a problem file. Each says in a user's words what it expects, and none grows past
//! a fixed limit.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, Expected, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::wang::{HoleRun, MAX_TILES, Piece, Side, TileId, TileSetError, Wrap};

/// A colour's name. Text that spells an integer is that integer, so equal colours compare equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub(super) enum ColorName<'a> {
    Number(i64),
    Text(Cow<'a, str>),
}

impl<'a> ColorName<'a> {
    #[inline]
    pub(super) fn new(text: impl Into<Cow<'a, str>>) -> Self {
        let text = text.into();
        match text.as_bytes() {
            [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] => {
                text.parse().map_or(Self::Text(text), Self::Number)
            }
            _ => Self::Text(text),
        }
    }

    #[inline]
    pub(super) fn from_file<E: Error>(text: Cow<'a, str>) -> Result<Self, E> {
        // Undecodable bytes all become this character, which would make different colours equal.
        if !text.is_ascii() && text.contains(char::REPLACEMENT_CHARACTER) {
            return Err(E::custom("the colour has bytes that are not UTF-8; save the file as UTF-8"));
        }
        Ok(Self::new(text))
    }
}

impl fmt::Display for ColorName<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => text.fmt(formatter),
        }
    }
}

/// The visitor methods that take a colour. Each passes the visitor and the colour to `$take`.
macro_rules! visit_color {
    ($take:expr) => {
        fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
            $take(self, ColorName::Number(number))
        }

        fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
            let spelled = |_| ColorName::new(number.to_string());
            $take(self, number.try_into().map_or_else(spelled, ColorName::Number))
        }

        fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
            let number = $crate::wang::files::values::whole(number, &self)?;
            $take(self, ColorName::Number(number))
        }

        fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
            $take(self, ColorName::from_file(text.into())?)
        }

        fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
            $take(self, ColorName::from_file(text.to_owned().into())?)
        }
    };
}

pub(super) use visit_color;

/// Makes `$value` deserializable by the visitor methods in `$methods`.
macro_rules! deserialize_by {
    ($value:ty, expecting $expected:literal, $($methods:tt)*) => {
        impl<'de: 'a, 'a> Deserialize<'de> for $value {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct ValueVisitor<'a>(PhantomData<&'a ()>);
                impl<'de: 'a, 'a> Visitor<'de> for ValueVisitor<'a> {
                    type Value = $value;

                    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                        formatter.write_str($expected)
                    }

                    $($methods)*
                }
                deserializer.deserialize_any(ValueVisitor(PhantomData))
            }
        }
    };
}

deserialize_by! {
    ColorName<'a>, expecting "a colour: a string or an integer",
    visit_color!(|_, name| Ok(name));
}

/// A size, a coordinate or a tile number.
#[derive(Clone, Copy)]
pub(super) struct Natural(pub u32);

deserialize_by! {
    Natural, expecting "a whole number from 0 to the limit of 2000000000",
    fn visit_u64<E: Error>(self, number: u64) -> Result<Natural, E> {
        let too_large = |_| E::invalid_value(Unexpected::Unsigned(number), &self);
        number.try_into().map(Natural).map_err(too_large)
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Natural, E> {
        whole(number, &self).map(Natural)
    }
}

/// The integer that a number such as `3.0` stands for, if it is small enough not to have been rounded.
pub(super) fn whole<T: TryFrom<i64>, E: Error>(number: f64, expected: &dyn Expected) -> Result<T, E> {
    let is_exact = number.fract() == 0.0 && number.abs() < (1_u64 << f64::MANTISSA_DIGITS) as f64;
    let integer = T::try_from(number as i64).ok().filter(|_| is_exact);
    integer.ok_or_else(|| E::invalid_value(Unexpected::Float(number), expected))
}

/// The value of `wrap`.
pub(super) struct JoinedSides(pub Wrap);

deserialize_by! {
    JoinedSides, expecting "\"x\", \"y\" or \"xy\"",
    fn visit_str<E: Error>(self, axes: &str) -> Result<JoinedSides, E> {
        match axes.to_ascii_lowercase().as_str() {
            "x" => Ok(JoinedSides(Wrap { x: true, y: false })),
            "y" => Ok(JoinedSides(Wrap { x: false, y: true })),
            "xy" | "yx" => Ok(JoinedSides(Wrap::BOTH)),
            _ => Err(E::invalid_value(Unexpected::Str(axes), &self)),
        }
    }
}

/// An entry of `weights`.
pub(super) struct Weight(pub f64);

deserialize_by! {
    Weight, expecting "a positive number",
    fn visit_u64<E: Error>(self, number: u64) -> Result<Weight, E> {
        Ok(Weight(number as f64))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Weight, E> {
        Ok(Weight(number))
    }
}

/// An entry of `holes`.
pub(super) struct Holes(pub HoleRun);

deserialize_by! {
    Holes, expecting "a position [x, y], or a run [x, y, length]",
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Holes, A::Error> {
        let (mut numbers, mut count) = ([1; 3], 0);
        while let Some(Natural(number)) = items.next_element()? {
            numbers[count.min(2)] = number;
            count += 1;
        }
        let [x, y, len] = numbers;
        match count {
            2 | 3 if len > 0 => Ok(Holes(HoleRun { x, y, len })),
            3 => Err(Error::custom("the length of a run must be at least 1")),
            _ => Err(Error::invalid_length(count, &self)),
        }
    }
}

/// A tile's colours, in the file's order.
pub(super) struct NamedTile<'a>(pub [ColorName<'a>; 4]);

deserialize_by! {
    NamedTile<'a>, expecting "a tile: a list of four colours",
    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        exactly(items, &self).map(NamedTile)
    }
}

fn exactly<'de, T: Deserialize<'de>, A: SeqAccess<'de>, const N: usize>(
    mut items: A,
    expected: &dyn Expected,
) -> Result<[T; N], A::Error> {
    let mut slots = [const { None }; N];
    for (index, slot) in slots.iter_mut().enumerate() {
        *slot = Some(items.next_element()?.ok_or_else(|| Error::invalid_length(index, expected))?);
    }
    let mut len = N;
    while items.next_element::<IgnoredAny>()?.is_some() {
        len += 1;
    }
    if len > N {
        return Err(Error::invalid_length(len, expected));
    }
    Ok(slots.map(|slot| slot.expect("every slot was filled")))
}

/// The value of `tiles`.
pub(super) enum Tiles<'a> {
    Builtin(String),
    Listed(Vec<NamedTile<'a>>),
}

deserialize_by! {
    Tiles<'a>, expecting "a list of tiles, or the name of a built-in set",
    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(Tiles::Builtin(name.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut tiles = Vec::new();
        while let Some(tile) = items.next_element()? {
            if tiles.len() == MAX_TILES {
                return Err(Error::custom(TileSetError::TooManyTiles));
            }
            tiles.push(tile);
        }
        Ok(Tiles::Listed(tiles))
    }
}

/// An entry of `edges`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an edge: an object with x, y, side and color")]
pub(super) struct Edge<'a> {
    pub x: Natural,
    pub y: Natural,
    pub side: Side,
    #[serde(borrow)]
    pub color: ColorName<'a>,
}

/// An entry of `pins`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a pin: an object with x, y and tiles")]
pub(super) struct Pin {
    pub x: Natural,
    pub y: Natural,
    pub tiles: TileNumbers,
}

/// The tiles of a pin.
pub(super) struct TileNumbers {
    /// Those that some set could have.
    pub numbers: Vec<TileId>,
    pub highest: Option<u32>,
}

deserialize_by! {
    TileNumbers, expecting "a list of tile numbers",
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<TileNumbers, A::Error> {
        let (mut numbers, mut highest) = (Vec::new(), None);
        while let Some(Natural(number)) = items.next_element()? {
            highest = highest.max(Some(number));
            if (number as usize) < MAX_TILES {
                numbers.push(number as TileId);
            }
            if numbers.len() == 2 * MAX_TILES {
                numbers.sort_unstable();
                numbers.dedup();
            }
        }
        Ok(TileNumbers { numbers, highest })
    }
}

/// A string, which is borrowed from the file where that is possible.
pub(super) struct Text<'a>(pub Cow<'a, str>);

deserialize_by! {
    Text<'a>, expecting "a string",
    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Text(text.into()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Text(text.to_owned().into()))
    }
}

/// The value of `symbols`.
pub(super) struct Symbols(pub String);

deserialize_by! {
    Symbols, expecting "a string with one character for each symbol",
    fn visit_str<E: Error>(self, symbols: &str) -> Result<Symbols, E> {
        // One more than the limit is enough to be refused.
        Ok(Symbols(symbols.chars().take(MAX_TILES + 1).collect()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Symbols, A::Error> {
        let symbols = std::iter::from_fn(|| items.next_element::<char>().transpose());
        symbols.take(MAX_TILES + 1).collect::<Result<_, _>>().map(Symbols)
    }
}

/// An entry of `pieces`.
pub(super) struct ListedPiece(pub Piece);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RestrictedPiece {
    shape: String,
    turns: Option<bool>,
    flips: Option<bool>,
}

deserialize_by! {
    ListedPiece, expecting "a piece: a name, a drawing, or an object with shape, turns and flips",
    fn visit_str<E: Error>(self, shape: &str) -> Result<ListedPiece, E> {
        shape.parse().map(ListedPiece).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, keys: A) -> Result<ListedPiece, A::Error> {
        let RestrictedPiece { shape, turns, flips } = Deserialize::deserialize(MapAccessDeserializer::new(keys))?;
        let ListedPiece(piece) = self.visit_str(&shape)?;
        Ok(ListedPiece(piece.with_turns(turns.unwrap_or(true)).with_flips(flips.unwrap_or(true))))
    }
}
