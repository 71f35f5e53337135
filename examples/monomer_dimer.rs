//! The special-purpose program beside which `count` is measured. It counts the ways to cover a square with monomers
//! and dimers, and uses nothing of this crate but its big integers.
//!
//! ```sh
//! cargo run --release --example monomer_dimer -- 18
//! ```
//!
//! A state has a bit for each column, which says that the next cell there is taken. The counts lie in one dense array
//! and are changed in place, in one pass over the square for each modulus of 62 bits.

use fearless_simd::{Level, dispatch};
use wangbench::count::BigUint;

/// Each cell multiplies the count by less than 2^0.957 on average: the entropy of the model is 0.66280 (Baxter, 1968).
const BITS_PER_CELL: f64 = 0.957;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let side: u32 = std::env::args().nth(1).ok_or("give the side of the square")?.parse()?;
    if !(1..=32).contains(&side) {
        return Err("the side must be from 1 to 32".into());
    }
    let mut ways = vec![0; 1 << side];
    let (mut count, mut product) = (BigUint::ZERO, BigUint::ONE);
    for modulus in (1..1 << 62).rev().map(|modulus: u64| (modulus, BigUint::from(modulus))) {
        // The Chinese remainder theorem needs moduli without a common factor.
        let Some(inverse) = product.modinv(&modulus.1) else { continue };
        let residue = dispatch!(Level::new(), _simd => count_modulo(side, modulus.0, &mut ways));
        count += &product * ((residue + &modulus.1 - &count % &modulus.1) * inverse % &modulus.1);
        product *= modulus.1;
        if product.bits() as f64 > BITS_PER_CELL * f64::from(side * side) + 1.0 {
            break;
        }
    }
    println!("{count}");
    Ok(())
}

/// It is inlined, and so compiled for the widest vector instructions that the processor has.
#[inline(always)]
fn count_modulo(side: u32, modulus: u64, ways: &mut [u64]) -> u64 {
    ways.fill(0);
    ways[0] = 1;
    for _row in 0..side {
        for column in 0..side - 1 {
            // The first columns have runs that are shorter than a vector, so their lengths are made known.
            match column {
                0 => cross_cell(ways, 1, modulus),
                1 => cross_cell(ways, 2, modulus),
                2 => cross_cell(ways, 4, modulus),
                3 => cross_cell(ways, 8, modulus),
                _ => cross_cell(ways, 1 << column, modulus),
            }
        }
        let (free, taken) = ways.split_at_mut(1 << (side - 1));
        for (free, taken) in free.iter_mut().zip(taken) {
            (*free, *taken) = (add(*free, *taken, modulus), *free);
        }
    }
    ways[0]
}

/// A free cell takes a monomer, a dimer that points down, or one that takes the next cell too.
#[inline(always)]
fn cross_cell(ways: &mut [u64], bit: usize, modulus: u64) {
    for block in ways.chunks_exact_mut(4 * bit) {
        let (next_free, next_taken) = block.split_at_mut(2 * bit);
        let ((neither, this), (next, both)) = (next_free.split_at_mut(bit), next_taken.split_at_mut(bit));
        for index in 0..bit {
            let (free, beside_taken) = (neither[index], next[index]);
            neither[index] = add(free, this[index], modulus);
            this[index] = free;
            next[index] = add(add(beside_taken, both[index], modulus), free, modulus);
            both[index] = beside_taken;
        }
    }
}

#[inline(always)]
fn add(first: u64, second: u64, modulus: u64) -> u64 {
    (first + second).min((first + second).wrapping_sub(modulus))
}
