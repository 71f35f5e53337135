//! The periods that a tiling of the plane can have.

use num_integer::Integer;

use super::search::Subject;
use crate::backtrack::CellId;
use crate::limits::OutOfMemory;
use crate::wang::{TileId, Tiling};

/// The periods `(width, 0)` and `(-shift, height)`, with `shift < width`. Every pair of periods can be
/// written so, in just one way (the Hermite normal form).
///
/// A tiling with them repeats a *brick*, its fundamental domain, of `width` × `height` cells. They are numbered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lattice {
    pub width: u32,
    pub height: u32,
    shift: u32,
}

impl Lattice {
    /// The lattice of a tiling with one tile.
    pub const FIRST: Self = Self { width: 1, height: 1, shift: 0 };

    /// The number of cells in its brick.
    pub fn cells(self) -> u32 {
        self.width * self.height
    }

    /// The next one in a list of all lattices by the size of their brick.
    pub fn next(self) -> Self {
        if self.shift + 1 < self.width { Self { shift: self.shift + 1, ..self } } else { self.next_brick() }
    }

    /// The next one with another brick. It has no shift.
    pub fn next_brick(self) -> Self {
        let cells = self.cells();
        match (self.height + 1..=cells).find(|&height| cells.is_multiple_of(height)) {
            Some(height) => Self { width: cells / height, height, shift: 0 },
            None => Self { width: cells + 1, height: 1, shift: 0 },
        }
    }

    /// For each cell of the brick, the cells to its north, east, south and west.
    pub fn neighbors(self) -> impl Iterator<Item = [CellId; 4]> {
        let Self { width, height, shift } = self;
        let wrapped = move |x: u32| if x < width { x } else { x - width };
        (0..self.cells()).map(move |cell| {
            let (x, row) = (cell % width, cell - cell % width);
            let north =
                if row > 0 { cell - width } else { (height - 1) * width + wrapped(x + width - shift) };
            let south = if cell + width < self.cells() { cell + width } else { wrapped(x + shift) };
            [north, row + wrapped(x + 1), south, row + wrapped(x + width - 1)]
        })
    }

    /// The smallest torus that repeats a brick. Copies of the brick are stacked until their shifts add up to a multiple
    /// of its width.
    pub fn torus(
        self,
        subject: &Subject<'_>,
        tile_in: impl Fn(CellId) -> Option<TileId>,
    ) -> Result<Tiling, OutOfMemory> {
        let Self { width, height, shift } = self;
        let copies = width / width.gcd(&shift);
        let mut torus = Tiling::try_empty(width, height * copies, subject.tiles.len(), &subject.memory)?;
        for y in 0..torus.height() {
            let (row, offset) = (y % height * width, y / height * shift);
            for x in 0..width {
                torus.set(x, y, tile_in(row + (x + offset) % width));
            }
        }
        Ok(torus.released())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lattices() -> impl Iterator<Item = Lattice> {
        std::iter::successors(Some(Lattice::FIRST), |lattice| Some(lattice.next()))
    }

    #[test]
    fn there_are_as_many_lattices_of_a_size_as_the_sum_of_its_divisors() {
        let sizes: Vec<u32> = lattices().take(200).map(|lattice| lattice.width * lattice.height).collect();
        let counts: Vec<usize> = sizes.chunk_by(u32::eq).map(<[u32]>::len).take(12).collect();
        assert_eq!(counts, [1, 3, 4, 7, 6, 12, 8, 15, 13, 18, 12, 28]);
    }

    #[test]
    fn the_torus_has_the_neighbours_that_the_brick_has() {
        let (tiles, options) = (crate::wang::TileSet::from_numbered([]).unwrap(), Default::default());
        for lattice in lattices().take(200) {
            let neighbors: Vec<_> = lattice.neighbors().collect();
            let torus = lattice.torus(&Subject::new(&tiles, &options), |cell| Some(cell as TileId)).unwrap();
            let (width, height) = (torus.width(), torus.height());
            let cell = |x: u32, y: u32| u32::from(torus.get(x % width, y % height).unwrap());
            for (x, y) in (width..2 * width).flat_map(|x| (height..2 * height).map(move |y| (x, y))) {
                let around = [cell(x, y - 1), cell(x + 1, y), cell(x, y + 1), cell(x - 1, y)];
                assert_eq!(neighbors[cell(x, y) as usize], around, "{lattice:?}");
            }
        }
    }
}
