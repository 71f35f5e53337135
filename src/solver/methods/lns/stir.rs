//! Varying a tiling by searching overlapping windows anew, each within the tiles around it (Merrell's
//! model synthesis). A window that fails keeps what it had, so the tiling stays whole throughout.

use super::patch::{Patch, Progress};
use crate::solver::Reason;
use crate::solver::model::conditions::Window;
use crate::solver::model::context::Context;
use crate::solver::model::worker::{Effort, Ticks};
use crate::wang::Tiling;

const RADIUS: u32 = 8;
/// From one window to the next. They overlap, so that no line of the old tiling is left between them.
const STRIDE: usize = 12;
/// After so many windows in a row that stayed as they were, the tiling is taken to be rigid.
const MOST_UNCHANGED: u32 = 256;

pub fn stir(context: Context<'_>, mut tiling: Tiling, effort: &mut Effort) -> Result<Tiling, Reason> {
    let centres = |len: u32| (0..len).step_by(STRIDE).chain([len - 1]);
    let centres =
        centres(context.region.height()).flat_map(|y| centres(context.region.width()).map(move |x| (x, y)));
    let mut unchanged = 0;
    for (attempt, centre) in (0..).zip(centres) {
        context.options.should_stop().map_or(Ok(()), Err)?;
        let window = Window::around(context.region, centre, RADIUS, true);
        let mut patch = Patch::new(context, (&tiling, |_, _| true), window, attempt, effort)?;
        let has_changed = patch.run(Ticks::MAX, effort)? == Progress::Found
            && patch.write(context, &mut tiling, |_, _| true);
        unchanged = if has_changed { 0 } else { unchanged + 1 };
        if unchanged == MOST_UNCHANGED {
            break;
        }
    }
    Ok(tiling)
}
