//! The limits on memory and time, which every layer above keeps in the same way.
//!
//! Memory that grows with the input lives in the containers of [`crate::collections`], which claim it from a
//! [`Memory`] before they allocate. A loop whose length grows with the input spends its work on a [`Meter`],
//! which looks at the deadline about once a millisecond. Both fail with a [`Reason`], which `?` passes up.

mod memory;
mod meter;
pub(crate) mod system;

pub use memory::{Claim, Memory, OutOfMemory};
pub(crate) use meter::{Interrupt, Meter};
pub use meter::{Reason, Ticks};
