//! For each profile, the number of ways to tile everything behind it. All have the same number of words.

use num_bigint::BigUint;
use num_integer::Integer;

use crate::limits::OutOfMemory;
use crate::transfer::{Move, Payload};

pub(super) struct Ways {
    words: usize,
    /// Little-endian numbers, before the cell and after it.
    current: Vec<u64>,
    next: Vec<u64>,
    /// A profile and a tile determine the profile before, so a cell multiplies a number by at most the
    /// number of tiles. It cannot overflow if its top word is below this.
    roomy_below: u64,
    /// Taken out of every number.
    factors: Vec<u64>,
}

impl Ways {
    /// One way to reach one profile.
    pub(super) fn new(tile_count: usize) -> Self {
        let roomy_below = u64::MAX / tile_count.max(1) as u64;
        Self { words: 1, current: vec![1], next: Vec::new(), roomy_below, factors: Vec::new() }
    }

    fn is_roomy(&self) -> bool {
        self.current.chunks_exact(self.words).all(|number| number[self.words - 1] < self.roomy_below)
    }

    /// Makes sure that the next cell cannot overflow. Short numbers are divided by their common factor,
    /// which keeps them short in loose or split regions.
    pub(super) fn make_room(&mut self) {
        if self.is_roomy() {
            return;
        }
        if self.words == 1 {
            let factor = self.current.iter().fold(0, |gcd, number| number.gcd(&gcd));
            self.current.iter_mut().for_each(|number| *number /= factor);
            self.factors.push(factor);
        }
        if !self.is_roomy() {
            for number in self.current.chunks_exact(self.words) {
                self.next.extend_from_slice(number);
                self.next.push(0);
            }
            self.arrive();
            self.words += 1;
        }
    }

    /// The memory that multiplying the factors takes in the end, with that for printing the product.
    pub(super) fn product_bytes(&self) -> usize {
        8 * size_of_val(&*self.factors)
    }

    /// Frees the memory that is only needed within a cell.
    pub(super) fn rest(&mut self) {
        self.current.shrink_to_fit();
        self.next = Vec::new();
    }

    /// The sum over all profiles.
    pub(super) fn total(&self) -> BigUint {
        let halves = |&word: &u64| [word as u32, (word >> 32) as u32];
        let numbers = self.current.chunks_exact(self.words);
        let sum: BigUint = numbers.map(|number| BigUint::new(number.iter().flat_map(halves).collect())).sum();
        if sum == BigUint::ZERO { sum } else { sum * product(&self.factors) }
    }
}

impl Payload for Ways {
    fn bytes_each(&self) -> usize {
        self.words * size_of::<u64>()
    }

    #[inline]
    fn carry(&mut self, from: usize, to: usize, step: &Move) -> Result<(), OutOfMemory> {
        let (words, times) = (self.words, u64::from(step.copies));
        let (number, mut carry) = (&self.current[from * words..][..words], 0);
        if let Some(sums) = self.next.get_mut(to * words..(to + 1) * words) {
            for (sum, &word) in sums.iter_mut().zip(number) {
                (*sum, carry) = word.carrying_mul_add(times, *sum, carry);
            }
        } else if times == 1 && words > 1 {
            self.next.extend_from_slice(number);
        } else {
            self.next.extend(number.iter().map(|&word| {
                let product;
                (product, carry) = word.carrying_mul(times, carry);
                product
            }));
        }
        debug_assert_eq!(carry, 0, "room was made");
        Ok(())
    }

    fn arrive(&mut self) {
        std::mem::swap(&mut self.current, &mut self.next);
        self.next.clear();
    }
}

/// Multiplies numbers of like size, since a running product would take quadratic time.
fn product(factors: &[u64]) -> BigUint {
    match factors {
        [] => BigUint::ONE,
        &[factor] => factor.into(),
        _ => product(&factors[..factors.len() / 2]) * product(&factors[factors.len() / 2..]),
    }
}
