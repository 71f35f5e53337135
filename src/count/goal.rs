//! What is summed over the tilings. The kernels are the same for every goal, and differ only in what a state carries.

use super::weights::Weights;
use crate::limits::{Meter, OutOfMemory, Reason};
use crate::transfer::dense::{Compiled, Cost, Plan, Supervision};
use crate::transfer::{Sweep, Values};

/// A result, and how each kernel gets it.
pub(crate) trait Goal<'a> {
    /// What the sparse kernel carries.
    type Values: Values;
    type Output;
    /// The memory of a value in the dense kernel.
    const VALUE_BYTES: f64;
    /// Whether it is a sum, so that half of a symmetric region gives it, or it needs every line.
    const IS_SUM: bool = true;

    fn weights(&self) -> &'a Weights;

    fn values(&self) -> Result<Self::Values, OutOfMemory>;

    /// The result of a sweep that has ended.
    fn finish(&self, sweep: Sweep<'a, Self::Values>, meter: &mut Meter<'_>) -> Result<Self::Output, Reason>;

    /// What it takes to get the result from a plan, unless that does not fit the memory.
    fn price(&self, plan: &mut Plan<'a>, meter: &mut Meter<'_>) -> Result<Cost, Reason>;

    fn evaluate(&self, compiled: Compiled<'a>, supervision: Supervision<'_>) -> Result<Self::Output, Reason>;
}
