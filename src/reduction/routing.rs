//! The adjacent swaps that carry each signal from its variable to its clause.

use crate::collections::ClaimedVec;
use crate::formula::Formula;
use crate::limits::Memory;
use crate::wang::RegionError;

/// The swaps in order, where swap r exchanges rows r and r + 1 and takes r + 1 columns.
/// Stops as soon as they need more than `max_columns`, so a huge formula is refused quickly:
/// each row that the search for a signal passes costs a swap, and so at least one column.
pub(super) fn swaps(
    formula: &Formula,
    max_columns: u64,
    memory: &Memory,
) -> Result<ClaimedVec<u32>, RegionError> {
    let height = 4 * formula.variables() - 1;
    let mut uses = ClaimedVec::<u8>::zeroed(formula.variables(), memory)?;
    let mut signal_in_row = ClaimedVec::collect(0..height as u32, memory)?;
    let (mut swaps, mut columns) = (ClaimedVec::new(memory), 0);
    for row in 0..height {
        let wanted = match formula.clauses()[row / 4].get(row % 4) {
            Some(&variable) => {
                uses[variable as usize] += 1;
                4 * variable + u32::from(uses[variable as usize]) - 1
            }
            None => row as u32,
        };
        let distance = signal_in_row[row..].iter().position(|&signal| signal == wanted);
        for swap in (row..row + distance.expect("each signal is wanted once")).rev() {
            columns += swap as u64 + 1;
            if columns > max_columns {
                return Err(RegionError::TooLarge);
            }
            signal_in_row.swap(swap, swap + 1);
            swaps.push(swap as u32)?;
        }
    }
    Ok(swaps)
}
