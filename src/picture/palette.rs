//! How each colour of a tile set looks.

use super::Style;
use super::drawing::Rgb;
use super::text::{printable, shortened};
use crate::wang::{Color, Region, TileSet};

pub(super) const PAPER: Rgb = Rgb(0xf7f5ee);
pub(super) const SLATE: Rgb = Rgb(0x33363b);
/// Nine inks that colour-blind readers can tell apart, the most distinct first.
const INKS: [Rgb; 9] =
    [Rgb::SKY, Rgb::VERMILION, Rgb::YELLOW, Rgb::BLUE, PAPER, SLATE, Rgb::GREEN, Rgb::PURPLE, Rgb::ORANGE];
/// The look of a prescribed colour that no tile has.
const FOREIGN: [Rgb; 3] = [Rgb::INK, Rgb::WHITE, Rgb::INK];
/// The most characters of a name that are drawn, which bounds the size of a picture.
const LONGEST_NAME: usize = 200;

/// The look of every colour: one ink or, when the inks run out, nested triangles of several.
pub(super) struct Palette<'a> {
    pub tiles: &'a TileSet,
    pub style: &'a Style,
    /// It knows the names of prescribed colours that no tile has.
    region: Option<&'a Region>,
    /// Whether the tiles are the 23 of the reduction.
    pub is_for_formulas: bool,
    looks: Vec<Vec<Rgb>>,
}

impl<'a> Palette<'a> {
    pub fn new(tiles: &'a TileSet, region: Option<&'a Region>, style: &'a Style) -> Self {
        let is_for_formulas = *tiles == crate::reduction::tile_set();
        let mut looks =
            if is_for_formulas { Self::formula_looks(tiles) } else { Self::general_looks(tiles, style) };
        for (color, look) in (0..).zip(&mut looks) {
            if let Some(ink) = tiles.color_name(color).and_then(|name| style.inks.get(name)) {
                *look = vec![ink.0];
            }
        }
        Self { tiles, style, region, is_for_formulas, looks }
    }

    /// Looks for any set, no two alike and none like an ink that the user chose.
    fn general_looks(tiles: &TileSet, style: &Style) -> Vec<Vec<Rgb>> {
        let mut looks: Vec<Vec<Rgb>> = INKS.iter().map(|&ink| vec![ink]).collect();
        let mut extended = 0;
        while looks.len() < tiles.color_count() + INKS.len() {
            // Each round gives every look of the round before a new centre.
            let round = looks[extended..].to_vec();
            extended = looks.len();
            for step in 1..INKS.len() {
                looks.extend(round.iter().map(|look| {
                    let innermost = INKS.iter().position(|ink| Some(ink) == look.last()).unwrap_or_default();
                    [&look[..], &[INKS[(innermost + step) % INKS.len()]]].concat()
                }));
            }
        }
        looks.retain(|look| look.len() > 1 || style.inks.values().all(|ink| ink.0 != look[0]));
        let is_chosen =
            |color: Color| tiles.color_name(color).is_some_and(|name| style.inks.contains_key(name));
        // Going by name, a set looks the same in whatever order its tiles are listed.
        let mut by_number = vec![Vec::new(); tiles.color_count()];
        for (color, look) in colors_by_name(tiles).into_iter().filter(|&color| !is_chosen(color)).zip(looks) {
            by_number[usize::from(color)] = look;
        }
        by_number
    }

    /// Looks for the 23 tiles of the reduction, in which the two signals stand out and the glue
    /// inside a gadget is a variation on that gadget's ink.
    fn formula_looks(tiles: &TileSet) -> Vec<Vec<Rgb>> {
        let (zero, one, crossing) = (Rgb(0xc6e2f5), Rgb::ORANGE, Rgb::YELLOW);
        let look = |color: Color| match tiles.color_name(color).unwrap_or_default() {
            "0" => vec![zero],
            "1" => vec![one],
            "0'" => vec![SLATE],
            "c1" => vec![SLATE, one],
            "V" => vec![Rgb::GREEN],
            "v0a" => vec![Rgb::GREEN, PAPER],
            "v0b" => vec![Rgb::GREEN, SLATE],
            "L" => vec![Rgb::BLUE],
            "R" => vec![Rgb::PURPLE],
            "r0" => vec![Rgb::PURPLE, zero],
            "r1" => vec![Rgb::PURPLE, one],
            "x00" => vec![crossing],
            "x01" => vec![crossing, Rgb::BLUE],
            "x10" => vec![crossing, Rgb::VERMILION],
            "x11" => vec![crossing, SLATE],
            _ => vec![PAPER],
        };
        (0..tiles.color_count() as Color).map(look).collect()
    }

    /// The inks of a colour, from the outside in.
    pub fn look(&self, color: Color) -> &[Rgb] {
        self.looks.get(usize::from(color)).map_or(&FOREIGN, Vec::as_slice)
    }

    /// The name of a colour as it is drawn.
    pub fn name(&self, color: Color) -> String {
        let name = match self.region {
            Some(region) => region.color_name(self.tiles, color),
            None => self.tiles.color_name(color),
        };
        printable(&shortened(name.unwrap_or("?"), LONGEST_NAME))
    }
}

/// The colours in the order of their names, with numbers first and in numerical order.
pub(super) fn colors_by_name(tiles: &TileSet) -> Vec<Color> {
    let mut colors: Vec<Color> = (0..tiles.color_count() as Color).collect();
    colors.sort_by_cached_key(|&color| {
        tiles.color_name(color).map(|name| (name.parse().unwrap_or(i64::MAX), name))
    });
    colors
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::wang::MAX_COLORS;

    fn distinct_looks(palette: &Palette) -> usize {
        let visible = |look: &&Vec<Rgb>| look.windows(2).all(|pair| pair[0] != pair[1]);
        palette.looks.iter().filter(visible).collect::<HashSet<_>>().len()
    }

    #[test]
    fn no_two_colours_look_alike() {
        let most = TileSet::new((0..MAX_COLORS).map(|color| [color; 4])).unwrap();
        assert_eq!(distinct_looks(&Palette::new(&most, None, &Style::default())), MAX_COLORS);
        let reduction = crate::reduction::tile_set();
        assert_eq!(
            distinct_looks(&Palette::new(&reduction, None, &Style::default())),
            reduction.color_count()
        );
    }

    #[test]
    fn no_other_colour_looks_like_a_chosen_ink() {
        let tiles = TileSet::new((0..9).map(|color| [color; 4])).unwrap();
        let inks =
            [("8".into(), crate::picture::Ink(INKS[0])), ("absent".into(), crate::picture::Ink(INKS[1]))];
        let style = Style { inks: inks.into(), ..Style::default() };
        let palette = Palette::new(&tiles, None, &style);
        assert_eq!((distinct_looks(&palette), palette.look(8)), (9, &INKS[..1]));
    }
}
