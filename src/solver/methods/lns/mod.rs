//! Tilings that are searched only in small windows. They need no grid for the whole region.

mod chains;
mod draft;
mod greedy;
mod patch;
mod plots;
mod repair;
mod row;
mod rule;
mod stir;

pub use chains::Chains;
pub use greedy::Greedy;
pub use plots::Plots;
pub use repair::Repair;
pub use stir::stir;

use crate::wang::Region;

/// Whether a cell is its own neighbour.
fn is_thin(region: &Region) -> bool {
    region.wrap().x && region.width() == 1 || region.wrap().y && region.height() == 1
}
