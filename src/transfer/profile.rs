//! A profile is the colours of the edges between the cells that are done and the rest, packed into words.
//!
//! It has a field for the edge ahead of each place, and a *lateral* one for the edge between the last
//! cell done and the next.
//! A seam's colour is kept in a further field from the cell that opens the seam to the one that closes it.
//! Edges on the boundary are never in a profile, so tilings that differ only there share one. All unused
//! fields are 0, and so is the whole profile before the first cell and after the last.

use super::direction::Direction;
use super::moves::Move;
use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::wang::{Color, Side, Tile, TileSet};

pub(super) fn color_bits(tiles: &TileSet) -> u32 {
    tiles.color_count().next_power_of_two().ilog2().max(1)
}

/// Both halves of each product are kept, so that the last fields of a word reach every bit of the hash.
#[inline]
pub(super) fn hash(profile: &[u64]) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    profile.iter().fold(GOLDEN_RATIO, |hash, &word| {
        let (low, high) = (hash ^ word).carrying_mul(GOLDEN_RATIO, 0);
        low ^ high
    })
}

/// Where one edge's colour lies in a profile.
#[derive(Clone, Copy, Debug)]
struct Field {
    word: u32,
    shift: u16,
    mask: u16,
}

impl Field {
    #[inline]
    fn read(self, profile: &[u64]) -> Color {
        (profile[self.word as usize] >> self.shift) as Color & self.mask
    }

    #[inline]
    fn write(self, profile: &mut [u64], color: Color) {
        let word = &mut profile[self.word as usize];
        *word = *word & !(u64::from(self.mask) << self.shift) | u64::from(color) << self.shift;
    }
}

/// How profiles are packed for one direction.
pub(super) struct Packing<'a> {
    tiles: &'a [Tile],
    direction: Direction,
    /// One field for each place, then the lateral one, then one for the seam of a wrapped line, and then one for each
    /// place if the last line is joined to the first.
    fields: ClaimedVec<Field>,
}

/// The fields that a move at one place reads and writes.
#[derive(Clone, Copy)]
pub(crate) struct Place<'p> {
    packing: &'p Packing<'p>,
    index: usize,
    front: Field,
    lateral: Field,
}

/// What a move does with the field of one seam. On an axis of length 1 it both opens and closes it.
struct SeamField {
    field: Field,
    opens_with: Option<Color>,
    closes_with: Option<Color>,
}

impl<'a> Packing<'a> {
    pub(super) fn new(
        tiles: &'a TileSet,
        direction: Direction,
        memory: &Memory,
    ) -> Result<Self, OutOfMemory> {
        let bits = color_bits(tiles);
        let (per_word, mask) = (u64::BITS / bits, ((1_u32 << bits) - 1) as u16);
        let field =
            |index: u32| Field { word: index / per_word, shift: (index % per_word * bits) as u16, mask };
        let count = direction.profile_length() as u32 + 1 + u32::from(direction.wraps_line);
        Ok(Self {
            tiles: tiles.tiles(),
            direction,
            fields: ClaimedVec::collect((0..count).map(field), memory)?,
        })
    }

    /// The length of a profile.
    pub(super) fn words(&self) -> usize {
        self.fields.last().map_or(0, |field| field.word as usize + 1)
    }

    /// Whether the region could end after a line with this profile, if its last side needs these colours.
    pub(super) fn may_end_with(&self, profile: &[u64], colors: &[Option<Color>]) -> bool {
        (0..).zip(colors).all(|(index, needed)| {
            let place = self.place(index);
            let color = place.front.read(profile);
            needed.is_none_or(|needed| needed == color)
                && (!self.direction.wraps_ahead || place.seam_ahead().read(profile) == color)
        })
    }

    #[inline]
    pub(super) fn place(&self, index: u32) -> Place<'_> {
        let (index, lateral) = (index as usize, self.fields[self.direction.width as usize]);
        Place { packing: self, index, front: self.fields[index], lateral }
    }
}

impl Place<'_> {
    /// The colours behind the cell and before it.
    #[inline]
    pub(super) fn offered(&self, profile: &[u64]) -> [Color; 2] {
        [self.front.read(profile), self.lateral.read(profile)]
    }

    /// Whether a move that fits the offered colours also matches across the seams.
    #[inline(always)]
    pub(super) fn allows(&self, profile: &[u64], step: &Move) -> bool {
        step.seams == 0 || self.seams_match(profile, step)
    }

    #[inline(always)]
    pub(super) fn apply(&self, profile: &mut [u64], step: &Move) {
        self.front.write(profile, step.ahead);
        self.lateral.write(profile, step.after);
        if step.seams != 0 {
            self.write_seams(profile, step, |seam| seam.opens_with.filter(|_| seam.closes_with.is_none()));
        }
    }

    #[inline(always)]
    pub(super) fn undo(&self, profile: &mut [u64], step: &Move) {
        self.front.write(profile, step.behind);
        self.lateral.write(profile, step.before);
        if step.seams != 0 {
            self.write_seams(profile, step, |seam| seam.closes_with.filter(|_| seam.opens_with.is_none()));
        }
    }

    #[inline(never)]
    fn seams_match(&self, profile: &[u64], step: &Move) -> bool {
        self.seam_fields(step).all(|seam| {
            seam.closes_with.is_none_or(|color| color == seam.opens_with.unwrap_or(seam.field.read(profile)))
        })
    }

    #[inline(never)]
    fn write_seams(&self, profile: &mut [u64], step: &Move, color: impl Fn(&SeamField) -> Option<Color>) {
        self.seam_fields(step).for_each(|seam| seam.field.write(profile, color(&seam).unwrap_or(0)));
    }

    /// Whether two profiles agree in what this place passes on to the next line.
    pub(super) fn agree(&self, first: &[u64], second: &[u64]) -> bool {
        let agree_in = |field: Field| field.read(first) == field.read(second);
        agree_in(self.front) && (!self.packing.direction.wraps_ahead || agree_in(self.seam_ahead()))
    }

    fn seam_ahead(&self) -> Field {
        let Packing { fields, direction, .. } = self.packing;
        fields[fields.len() - direction.width as usize + self.index]
    }

    fn seam_fields(&self, step: &Move) -> impl Iterator<Item = SeamField> {
        let Packing { tiles, direction, fields } = self.packing;
        let (colors, seams) = (tiles[usize::from(step.tile)], step.seams);
        let seam_color = move |side: Side| (seams >> side as u8 & 1 == 1).then_some(colors[side as usize]);
        [direction.ahead, direction.after()].into_iter().filter_map(move |closing| {
            let (opens_with, closes_with) = (seam_color(closing.opposite()), seam_color(closing));
            opens_with.or(closes_with)?;
            let field = if closing == direction.ahead {
                self.seam_ahead()
            } else {
                fields[direction.width as usize + 1]
            };
            Some(SeamField { field, opens_with, closes_with })
        })
    }
}
