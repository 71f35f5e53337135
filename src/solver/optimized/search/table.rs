//! A table constraint, compiled so that revising it takes a few look-ups.
//!
//! Both directions are tabulated a byte at a time: from a set of values to the tuples that use
//! them, and from a set of tuples to the values that they use.

use crate::wang::MAX_TILES;

/// A set of a variable's values, one bit each.
pub type Values = u32;
/// One thing for each of four columns. A table has a whole number of these.
pub type Quad<T> = [T; 4];

pub const MAX_VALUES: usize = Values::BITS as usize;
const MAX_WORDS: usize = MAX_TILES / 64;
/// A set of tuples, one bit each. Only the table's first [`Table::words`] words are in use.
pub type Tuples = [u64; MAX_WORDS];

/// The positions of the set bits, lowest first.
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The members of a set that is stored in words, lowest first.
pub fn members(words: &[u64]) -> impl Iterator<Item = usize> + Clone {
    words.iter().enumerate().flat_map(|(index, &word)| bits(word).map(move |bit| 64 * index + bit))
}

/// The allowed tuples of values for `4 * quads` variables.
#[derive(Debug)]
pub struct Table {
    pub quads: usize,
    pub words: usize,
    /// The values of each tuple, `quads` entries a tuple.
    tuples: Vec<Quad<u8>>,
    /// Where each column's rows begin in `holders`.
    column_starts: Vec<Quad<u32>>,
    /// By column, byte of a value set and its bits: the tuples with one of those values.
    holders: Vec<u64>,
    /// By byte of a tuple set and its bits: the values of those tuples.
    projections: Vec<Quad<Values>>,
}

impl Table {
    /// Column `c` takes the values below `sizes[c / 4][c % 4]`.
    pub fn new(sizes: &[Quad<u8>], tuples: Vec<Quad<u8>>) -> Self {
        let quads = sizes.len();
        let count = tuples.len() / quads;
        let words = count.div_ceil(64).max(1);

        let mut rows = 0;
        let mut start_column = |size: u8| {
            rows += byte_table_len(size.into());
            (rows - byte_table_len(size.into())) as u32
        };
        let column_starts: Vec<Quad<u32>> = sizes.iter().map(|quad| quad.map(&mut start_column)).collect();
        let mut holders = vec![0; rows * words];
        let mut projections = vec![[0; 4]; byte_table_len(count) * quads];
        for (tuple, values) in tuples.chunks(quads).enumerate() {
            for (&start, &value) in column_starts.as_flattened().iter().zip(values.as_flattened()) {
                holders[(start as usize + row_of(value.into())) * words + tuple / 64] |= 1 << (tuple % 64);
            }
            for (quad, values) in values.iter().enumerate() {
                projections[row_of(tuple) * quads + quad] = values.map(|value| 1 << value);
            }
        }
        for (&start, &size) in column_starts.as_flattened().iter().zip(sizes.as_flattened()) {
            fill_unions(&mut holders[start as usize * words..][..byte_table_len(size.into()) * words], words);
        }
        fill_unions(projections.as_flattened_mut(), 4 * quads);
        Self { quads, words, tuples, column_starts, holders, projections }
    }

    pub fn len(&self) -> usize {
        self.tuples.len() / self.quads
    }

    /// A tuple's value in each column.
    pub fn tuple(&self, tuple: usize) -> &[u8] {
        self.tuples[tuple * self.quads..][..self.quads].as_flattened()
    }

    /// The tuples that have `value` in `column`.
    pub fn holding(&self, column: usize, value: usize) -> &[u64] {
        let row = self.column_starts.as_flattened()[column] as usize + row_of(value);
        &self.holders[row * self.words..][..self.words]
    }

    /// Removes from `live` the tuples that use a value outside `domains` in one quad of columns.
    ///
    /// `words` repeats the table's own, so that a caller can make it a constant.
    #[inline(always)]
    pub fn restrict(&self, live: &mut Tuples, words: usize, quad: usize, domains: Quad<Values>) {
        for (start, mut domain) in self.column_starts[quad].into_iter().zip(domains) {
            let mut supported: Tuples = [0; MAX_WORDS];
            let mut row = start as usize;
            loop {
                let holders = &self.holders[(row + (domain & 0xff) as usize) * words..][..words];
                (0..words).for_each(|word| supported[word] |= holders[word]);
                (row, domain) = (row + 256, domain >> 8);
                if domain == 0 {
                    break;
                }
            }
            (0..words).for_each(|word| live[word] &= supported[word]);
        }
    }

    /// The values that the `live` tuples use in one quad of columns.
    #[inline(always)]
    pub fn project(&self, live: &Tuples, words: usize, quads: usize, quad: usize) -> Quad<Values> {
        let mut used = [0; 4];
        let mut add_byte = |byte: usize| {
            let row = 256 * byte + (live[byte / 8] >> (byte % 8 * 8) & 0xff) as usize;
            let values = self.projections[row * quads + quad];
            used = std::array::from_fn(|column| used[column] | values[column]);
        };
        if words == 1 {
            // A fixed trip count is predicted better than skipping the empty bytes.
            (0..self.tuples.len().div_ceil(8 * quads).min(8)).for_each(add_byte);
        } else {
            for (index, mut word) in live[..words].iter().copied().enumerate() {
                while word != 0 {
                    let byte = word.trailing_zeros() as usize / 8;
                    add_byte(8 * index + byte);
                    word &= !(0xff << (8 * byte));
                }
            }
        }
        used
    }
}

/// The rows that it takes to tabulate the subsets of `members` things a byte at a time.
fn byte_table_len(members: usize) -> usize {
    members / 8 * 256 + (1 << (members % 8))
}

/// The row of the subset that holds just `member`.
fn row_of(member: usize) -> usize {
    member / 8 * 256 + (1 << (member % 8))
}

/// Completes a byte table with `width` entries a row, given its rows for single members.
fn fill_unions<T: Copy + std::ops::BitOr<Output = T>>(table: &mut [T], width: usize) {
    for byte in table.chunks_mut(256 * width) {
        for subset in 3..byte.len() / width {
            let rest = subset & (subset - 1);
            for entry in 0..width {
                byte[subset * width + entry] =
                    byte[rest * width + entry] | byte[(subset ^ rest) * width + entry];
            }
        }
    }
}
