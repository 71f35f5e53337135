//! Rectangles that are made of smaller ones, and writing them out.

use crate::wang::tiling::Cell;
use crate::wang::{Side, TileId};

pub type PartId = u32;

#[derive(Clone, Copy, Debug)]
enum Makeup {
    Tile(TileId),
    /// The second part lies to the east or south of the first.
    Pair(PartId, Side, PartId),
}

#[derive(Clone, Copy, Debug)]
struct Part {
    /// The width and the height. They saturate, since nothing beyond a region is written.
    size: [u32; 2],
    makeup: Makeup,
}

#[derive(Debug, Default)]
pub struct Parts(Vec<Part>);

/// Which of a width and a height grows towards a side.
pub fn dimension(towards: Side) -> usize {
    usize::from(towards.is_horizontal())
}

impl Parts {
    /// With what [`lay`](Self::lay) keeps of each.
    pub fn bytes(&self) -> u64 {
        (self.0.capacity() * (size_of::<Part>() + size_of::<(usize, [usize; 2])>())) as u64
    }

    pub fn size(&self, part: PartId) -> [u32; 2] {
        self.0[part as usize].size
    }

    pub fn tile(&mut self, tile: TileId) -> PartId {
        self.add(Part { size: [1, 1], makeup: Makeup::Tile(tile) })
    }

    pub fn pair(&mut self, first: PartId, towards: Side, second: PartId) -> PartId {
        let (mut size, along) = (self.size(first), dimension(towards));
        debug_assert_eq!(size[1 - along], self.size(second)[1 - along]);
        size[along] = size[along].saturating_add(self.size(second)[along]);
        self.add(Part { size, makeup: Makeup::Pair(first, towards, second) })
    }

    /// Some parts, each next to the one before.
    pub fn line(&mut self, parts: &[PartId], towards: Side) -> PartId {
        parts
            .iter()
            .copied()
            .reduce(|first, second| self.pair(first, towards, second))
            .expect("a line has a part")
    }

    fn add(&mut self, part: Part) -> PartId {
        self.0.push(part);
        self.0.len() as PartId - 1
    }

    /// Writes rows of parts that fit each other to the rows of `cells`, as far as those go.
    pub fn lay<'r, T: Cell>(&self, rows: impl Iterator<Item = &'r [PartId]>, cells: &mut [T], width: usize) {
        let height = cells.len() / width;
        // A part is taken apart only until as much of it as is wanted stands somewhere. From there it is copied.
        let mut written = vec![(0, [0; 2]); self.0.len()];
        let (mut pending, mut top) = (Vec::new(), 0);
        for row in rows {
            let mut left = 0;
            for &part in row {
                pending.push((part, left, top));
                left += self.size(part)[0] as usize;
                while let Some((id, x, y)) = pending.pop() {
                    if x >= width || y >= height {
                        continue;
                    }
                    let (Part { size, makeup }, start) = (self.0[id as usize], y * width + x);
                    let [columns, lines] =
                        [(size[0] as usize).min(width - x), (size[1] as usize).min(height - y)];
                    let (source, extent) = written[id as usize];
                    match makeup {
                        Makeup::Tile(tile) => cells[start] = T::from_tile(tile),
                        _ if columns <= extent[0] && lines <= extent[1] => {
                            (0..lines).map(|line| line * width).for_each(|offset| {
                                cells.copy_within(source + offset..source + offset + columns, start + offset);
                            })
                        }
                        Makeup::Pair(first, towards, second) => {
                            let mut corner = [x, y];
                            corner[dimension(towards)] += self.size(first)[dimension(towards)] as usize;
                            pending.extend([(second, corner[0], corner[1]), (first, x, y)]);
                            // It is finished before it can be asked for, since no part holds itself.
                            written[id as usize] = (start, [columns, lines]);
                        }
                    }
                }
            }
            top += self.size(row[0])[1] as usize;
        }
    }
}
