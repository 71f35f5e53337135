//! What `examples/fit_shares.rs` needs of the solver's insides.

use super::model::TileTables;
use super::options::Options;
pub use super::portfolio::replay::{Recording, Replayed};
use super::scope::Scope;
use crate::limits::Ticks;
use crate::wang::Problem;

/// Runs each configuration alone on a problem, for up to `most` ticks. `clock` gives nanoseconds.
pub fn record(Problem { tiles, region }: &Problem, most: Ticks, clock: &dyn Fn() -> f64) -> Recording {
    let (options, mut recording) = (Options::default(), Recording::default());
    for configuration in 0..Recording::CONFIGURATIONS {
        let tables = TileTables::new(tiles, &options.settings.tuning, options.memory());
        let scope = Scope::new(options.memory(), options.threads);
        recording.add(configuration, (scope.task(&tables, region, &options), &scope.shared), most, clock);
    }
    recording
}
