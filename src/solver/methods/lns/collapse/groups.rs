//! The tiles that have one colour on one side, as a few words of a set of tiles.

use crate::collections::ClaimedVec;
use crate::limits::{Memory, OutOfMemory};
use crate::solver::cdcl::{Quad, Value};
use crate::solver::model::{Palette, axis_of};
use crate::wang::Side;

/// The number of a colour and a side. Flipping its lowest bit gives the same colour on the opposite side.
pub type GroupId = u16;

/// Some bits of one word of a set of tiles.
#[derive(Clone, Copy, Debug, Default)]
struct Part {
    word: u16,
    bits: u64,
}

/// Most groups have only two or three tiles. So two parts are stored in place, empty if need be, and are read without a
/// branch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Group {
    bits: [u64; 2],
    words: [u16; 2],
    /// Where its other parts are in [`Groups::more`].
    more_start: u32,
    more_len: u32,
}

#[derive(Debug)]
pub struct Groups {
    /// The groups that each tile is in.
    pub of_tile: ClaimedVec<Quad<GroupId>>,
    groups: ClaimedVec<Group>,
    more: ClaimedVec<Part>,
    /// The number of values of the north and south sides, whose groups come first.
    first_axis: Value,
}

impl Groups {
    pub fn new(palette: &Palette, memory: &Memory) -> Result<Self, OutOfMemory> {
        let mut own = Self {
            of_tile: ClaimedVec::with_capacity(palette.tuples.len(), memory)?,
            groups: ClaimedVec::filled(
                Group::default(),
                2 * (palette.sizes[0] + palette.sizes[1]) as usize,
                memory,
            )?,
            more: ClaimedVec::new(memory),
            first_axis: palette.sizes[0],
        };
        let mut members = ClaimedVec::with_capacity(4 * palette.tuples.len(), memory)?;
        for (tile, values) in (0_u16..).zip(&palette.tuples) {
            let ids = Side::ALL.map(|side| own.id(side, values[side as usize]));
            own.of_tile.push_reserved(ids);
            ids.into_iter().for_each(|id| members.push_reserved((id, tile)));
        }
        members.sort_unstable();
        for of_group in members.chunk_by(|a, b| a.0 == b.0) {
            let group = &mut own.groups[usize::from(of_group[0].0)];
            group.more_start = own.more.len() as u32;
            for (place, of_word) in of_group.chunk_by(|a, b| a.1 / 64 == b.1 / 64).enumerate() {
                let (word, bits) =
                    (of_word[0].1 / 64, of_word.iter().map(|(_, tile)| 1_u64 << (tile % 64)).sum());
                if place < group.bits.len() {
                    (group.words[place], group.bits[place]) = (word, bits);
                } else {
                    own.more.push(Part { word, bits })?;
                    group.more_len += 1;
                }
            }
        }
        Ok(own)
    }

    pub fn len(&self) -> usize {
        self.groups.len()
    }

    pub fn id(&self, side: Side, value: Value) -> GroupId {
        (2 * (axis_of(side) as Value * self.first_axis + value)) as GroupId + side as GroupId / 2
    }

    #[inline(always)]
    fn more_of(&self, group: &Group) -> &[Part] {
        &self.more[group.more_start as usize..][..group.more_len as usize]
    }

    /// Whether any of `tiles` is in the group.
    #[inline(always)]
    pub fn meets(&self, id: GroupId, tiles: &[u64]) -> bool {
        let group = &self.groups[usize::from(id)];
        let in_place = |place: usize| tiles[usize::from(group.words[place])] & group.bits[place];
        let meets = in_place(0) | in_place(1) != 0;
        if group.more_len == 0 {
            return meets;
        }
        meets || self.more_of(group).iter().any(|part| tiles[usize::from(part.word)] & part.bits != 0)
    }

    /// Adds the group's tiles to `tiles`.
    #[inline(always)]
    pub fn add_to(&self, id: GroupId, tiles: &mut [u64]) {
        let group = &self.groups[usize::from(id)];
        tiles[usize::from(group.words[0])] |= group.bits[0];
        tiles[usize::from(group.words[1])] |= group.bits[1];
        if group.more_len > 0 {
            self.more_of(group).iter().for_each(|part| tiles[usize::from(part.word)] |= part.bits);
        }
    }
}
