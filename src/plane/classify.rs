//! Deals out turns to the searches for a period, and to the search for a square without a tiling.

use super::search::{Finding, Search, Subject};
use super::squares::Squares;
use super::strips::{Direction, Strips};
use super::tori::Tori;
use super::tuning::{POLICY, SHARE};
use super::{Class, WrongEvidence, bricks};
use crate::limits::{Meter, Ticks};
use crate::schedule::Schedule;
use crate::solver::Options;
use crate::wang::TileSet;

/// Finds out whether `tiles` tile the plane periodically, or tile no square beyond some size.
///
/// Every tiling in the result has been verified, and its proof checked. For an aperiodic set only the
/// options' deadline, cancellation or limit on work ends the search. Only large squares use its threads.
///
/// ```
/// use wangbench::plane::{Class, classify};
/// use wangbench::{solver::Options, wang::TileSet};
///
/// let stripes = TileSet::new([["a", "x", "b", "x"], ["b", "y", "a", "y"]])?;
/// let Class::Periodic { torus } = classify(&stripes, &Options::default())? else { unreachable!() };
/// assert_eq!((torus.width(), torus.height()), (1, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn classify(tiles: &TileSet, options: &Options) -> Result<Class, WrongEvidence> {
    let subject = Subject::new(tiles, options);
    let mut squares = Squares::new(&subject);
    let class = match (race(&subject, &mut squares), squares) {
        (Finding::Torus(torus), _) => Class::Periodic { torus },
        (finding, squares) => match (finding, squares.into_largest()) {
            (Finding::Proof(proof), Ok(square)) => Class::Finite { square, proof },
            (_, square) => Class::Unknown { square: square.unwrap_or(None) },
        },
    };
    class.checked(&subject)
}

/// A search in the schedule. One for a period is dropped when it ends, so that the others can have its memory.
enum Entrant<'a> {
    Period(Box<dyn Search + 'a>),
    Squares,
}

/// Runs all searches until one has a torus or a proof, or until they have to end.
fn race<'a>(subject: &'a Subject<'a>, squares: &mut Squares<'a>) -> Finding {
    let (options, mut schedule) = (subject.options, Schedule::new(POLICY));
    let lattices = bricks::search(subject).unwrap_or_else(|| Box::new(Tori::new(subject)));
    let strips = |direction| Box::new(Strips::new(subject, direction));
    for search in [lattices, strips(Direction::Southward), strips(Direction::Eastward)] {
        let status = search.status();
        schedule.enter(Entrant::Period(search), SHARE, status);
    }
    schedule.enter(Entrant::Squares, SHARE, squares.status());

    while options.should_stop_after(schedule.spent()).is_none()
        && let Some((mut entry, budget)) = schedule.next()
    {
        let (mut meter, work_left) =
            (Meter::new(options, budget), options.work.unwrap_or(Ticks::MAX) - schedule.spent());
        let search: &mut dyn Search = match &mut entry.entrant {
            Entrant::Period(search) => search.as_mut(),
            Entrant::Squares => squares,
        };
        let (finding, status) = (search.take_turn(&mut meter, work_left), search.status());
        match finding {
            Ok(Finding::Paused) => schedule.resume(entry, meter.spent(), status),
            Ok(Finding::NoTiling) => {
                // Only a square can prove it, so the squares go on alone, and past their usual end.
                squares.is_finite = true;
                schedule.retire(meter.spent());
                schedule.retain(|_| false);
                schedule.enter(Entrant::Squares, SHARE, squares.status());
            }
            // If it ran out of memory, the others may need less.
            Ok(Finding::Exhausted) | Err(_) => schedule.retire(meter.spent()),
            Ok(answer) => return answer,
        }
    }
    Finding::Exhausted
}
