//! What a user can choose about a picture.

use std::collections::BTreeMap;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

use super::PictureError;
use super::drawing::Rgb;

/// How a picture is drawn. The default has everything but tile numbers.
///
/// ```
/// use wangbench::picture::{Picture, Style};
/// let tiles = wangbench::wang::TileSet::new([["sea", "land", "sea", "land"]])?;
/// let mut style = Style { title: false, tile_numbers: true, ..Style::default() };
/// style.inks.insert("sea".into(), "#0077be".parse()?);
/// assert!(Picture::of_tile_set_in(&tiles, &style)?.svg().contains("#0077be"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Style {
    /// Whether the title and the notes below it are shown. The fault of an invalid tiling always is.
    pub title: bool,
    /// Whether columns and rows are numbered.
    pub rulers: bool,
    /// Whether the marks, colours and tiles are explained below the picture.
    pub legend: bool,
    /// Whether each side of a tile carries the name of its colour.
    pub labels: bool,
    /// Whether each tile carries its number.
    pub tile_numbers: bool,
    /// The side of a tile in pixels, or `None` to fit the picture on a screen.
    pub tile_size: Option<u32>,
    /// What the cells are drawn as. `None` means pieces or symbols if the problem has them, or if its tiles can
    /// only form whole pieces inside its `border`, and otherwise tiles.
    pub show: Option<Show>,
    /// Inks by the name of their colour, piece or symbol. A name that no tile has is ignored, so that one style can serve
    /// several sets.
    pub inks: BTreeMap<String, Ink>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            title: true,
            rulers: true,
            legend: true,
            labels: true,
            tile_numbers: false,
            tile_size: None,
            show: None,
            inks: BTreeMap::new(),
        }
    }
}

/// What the cells of a region are drawn as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Show {
    /// Wang tiles of four triangles
    Tiles,
    /// Shapes that are outlined by the colour of the border
    Pieces,
}

/// What a colour of a tile set is painted in. It is written `#rrggbb`, `#rgb`, or as a basic name of CSS.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ink(pub(super) Rgb);

const NAMED_INKS: [(&str, u32); 22] = [
    ("black", 0x000000),
    ("gray", 0x808080),
    ("grey", 0x808080),
    ("silver", 0xc0c0c0),
    ("white", 0xffffff),
    ("red", 0xff0000),
    ("maroon", 0x800000),
    ("brown", 0xa52a2a),
    ("orange", 0xffa500),
    ("yellow", 0xffff00),
    ("olive", 0x808000),
    ("lime", 0x00ff00),
    ("green", 0x008000),
    ("teal", 0x008080),
    ("cyan", 0x00ffff),
    ("aqua", 0x00ffff),
    ("blue", 0x0000ff),
    ("navy", 0x000080),
    ("purple", 0x800080),
    ("magenta", 0xff00ff),
    ("fuchsia", 0xff00ff),
    ("pink", 0xffc0cb),
];

impl FromStr for Ink {
    type Err = PictureError;

    fn from_str(text: &str) -> Result<Self, PictureError> {
        let text = text.trim();
        if let Some(&(_, value)) = NAMED_INKS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
            return Ok(Self(Rgb(value)));
        }
        let hexadecimal = text.strip_prefix('#').unwrap_or(text);
        let digits: Option<Vec<u32>> = hexadecimal.chars().map(|digit| digit.to_digit(16)).collect();
        let channels = match digits.as_deref() {
            Some(&[red, green, blue]) => [red, red, green, green, blue, blue],
            Some(&[a, b, c, d, e, f]) => [a, b, c, d, e, f],
            _ => return Err(PictureError::MalformedInk(text.into())),
        };
        Ok(Self(Rgb(channels.into_iter().fold(0, |value, digit| 16 * value + digit))))
    }
}

impl<'de> Deserialize<'de> for Ink {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}
