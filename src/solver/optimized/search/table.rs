//! A table constraint, compiled so that revising it takes a few look-ups.
//!
//! Both directions are tabulated a byte at a time: from a set of values to the tuples that use
//! them, and from a set of tuples to the values that they use.

/// A set of a variable's values, one bit each.
pub type Values = u32;
/// One thing for each of four columns. A table has a whole number of these.
pub type Quad<T> = [T; 4];

pub const MAX_VALUES: usize = Values::BITS as usize;

/// The words of a set of `tuples` tuples, one bit each.
pub fn words_for(tuples: usize) -> usize {
    match tuples.div_ceil(64) {
        words @ ..=4 => words.max(1),
        words => words.next_power_of_two(),
    }
}

/// Evaluates `$body` with `WORDS` a constant, which keeps sets of tuples in registers.
macro_rules! with_constant_words {
    ($words:expr, $body:expr) => {
        with_constant_words!($words, $body, 1 2 3 4 8 16)
    };
    ($words:expr, $body:expr, $($size:literal)*) => {
        match $words {
            $($size => {
                const WORDS: usize = $size;
                $body
            })*
            _ => unreachable!("a table has no more tuples than a set has tiles"),
        }
    };
}

/// The positions of the set bits, lowest first.
pub fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// The members of a set that is stored in words, lowest first.
pub fn members(words: &[u64]) -> impl Iterator<Item = usize> {
    words.iter().enumerate().flat_map(|(index, &word)| bits(word).map(move |bit| 64 * index + bit))
}

/// The allowed tuples of values for `4 * quads` variables.
#[derive(Debug)]
pub struct Table {
    pub quads: usize,
    /// The words of a set of its tuples.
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
        let words = words_for(count);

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

    /// A tuple's value in each column.
    pub fn tuple(&self, tuple: usize) -> &[u8] {
        self.tuples[tuple * self.quads..][..self.quads].as_flattened()
    }

    /// The first tuple of `allowed`, from `first` on, whose values are all in `domains`.
    pub fn tuple_from(&self, first: usize, allowed: &[u64], domains: &[Quad<Values>]) -> Option<usize> {
        with_constant_words!(
            self.words,
            members(&self.live::<WORDS>(allowed, domains)).find(|&tuple| tuple >= first)
        )
    }

    /// Narrows `domains` to the values of the tuples of `allowed` that fit them. False if none does.
    #[inline(always)]
    pub fn support(&self, allowed: &[u64], domains: &mut [Quad<Values>]) -> bool {
        match domains {
            [_] if self.words == 1 => self.project(&self.live::<1>(allowed, domains), domains),
            _ => self.support_wide(allowed, domains),
        }
    }

    #[inline(never)]
    fn support_wide(&self, allowed: &[u64], domains: &mut [Quad<Values>]) -> bool {
        with_constant_words!(self.words, self.project(&self.live::<WORDS>(allowed, domains), domains))
    }

    /// Cuts `needed` down to values that are enough to rule out every tuple of `allowed` that fits
    /// `assumed`. A column is spared as far as the columns after it in `order` can do the work.
    #[inline(always)]
    pub fn blame(&self, allowed: &[u64], assumed: &[Quad<Values>], order: &[usize], needed: &mut [Values]) {
        match assumed {
            [_] if self.words == 1 => self.blame_in::<1>(allowed, assumed, order, needed),
            _ => self.blame_wide(allowed, assumed, order, needed),
        }
    }

    #[inline(never)]
    fn blame_wide(&self, allowed: &[u64], assumed: &[Quad<Values>], order: &[usize], needed: &mut [Values]) {
        with_constant_words!(self.words, self.blame_in::<WORDS>(allowed, assumed, order, needed))
    }

    #[inline(always)]
    fn blame_in<const WORDS: usize>(
        &self,
        allowed: &[u64],
        assumed: &[Quad<Values>],
        order: &[usize],
        needed: &mut [Values],
    ) {
        let mut alive = self.live::<WORDS>(allowed, assumed);
        let remove = |tuples: &mut [u64; WORDS], column: usize, values: Values| {
            let holders = self.holders::<WORDS>(self.column_starts.as_flattened()[column], values);
            (0..WORDS).for_each(|word| tuples[word] &= !holders[word]);
        };
        for (place, &column) in order.iter().enumerate() {
            let mut left_to_it = alive;
            order[place + 1..].iter().for_each(|&later| remove(&mut left_to_it, later, needed[later]));
            needed[column] = 0;
            if left_to_it != [0; WORDS] {
                needed[column] = self.projection(&left_to_it, assumed.len(), column / 4)[column % 4];
                remove(&mut alive, column, needed[column]);
            }
        }
    }

    #[inline(always)]
    fn live<const WORDS: usize>(&self, allowed: &[u64], domains: &[Quad<Values>]) -> [u64; WORDS] {
        let mut live = *allowed.first_chunk::<WORDS>().expect("a set has the table's words");
        for (quad, domains) in domains.iter().enumerate() {
            for (&start, &domain) in self.column_starts[quad].iter().zip(domains) {
                let holders = self.holders::<WORDS>(start, domain);
                (0..WORDS).for_each(|word| live[word] &= holders[word]);
            }
        }
        live
    }

    /// The tuples that have one of `values` in the column whose rows begin at `start`.
    #[inline(always)]
    fn holders<const WORDS: usize>(&self, mut start: u32, mut values: Values) -> [u64; WORDS] {
        let (rows, _) = self.holders.as_chunks::<WORDS>();
        let mut holders = rows[(start + (values & 0xff)) as usize];
        while values > 0xff {
            (start, values) = (start + 256, values >> 8);
            let more = &rows[(start + (values & 0xff)) as usize];
            (0..WORDS).for_each(|word| holders[word] |= more[word]);
        }
        holders
    }

    #[inline(always)]
    fn project(&self, live: &[u64], domains: &mut [Quad<Values>]) -> bool {
        for quad in 0..domains.len() {
            domains[quad] = self.projection(live, domains.len(), quad);
        }
        live.iter().any(|&word| word != 0)
    }

    /// The values that `tuples` have in one quad of columns. `quads` repeats the table's own, as a constant.
    #[inline(always)]
    fn projection(&self, tuples: &[u64], quads: usize, quad: usize) -> Quad<Values> {
        let mut used = [0; 4];
        let mut add = |byte: usize, subset: u64| {
            let values = &self.projections[(256 * byte + (subset & 0xff) as usize) * quads + quad];
            (0..4).for_each(|column| used[column] |= values[column]);
        };
        match *tuples {
            // Few tuples are looked up without a branch that depends on which they are.
            [word] if self.tuples.len() < 8 * quads => add(0, word),
            [word] if self.tuples.len() <= 16 * quads => {
                (0..2).for_each(|byte| add(byte, word >> (8 * byte)))
            }
            _ => {
                for (index, mut word) in tuples.iter().copied().enumerate() {
                    while word != 0 {
                        let byte = word.trailing_zeros() as usize / 8;
                        add(8 * index + byte, word >> (8 * byte));
                        word &= !(0xff << (8 * byte));
                    }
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
