//! The supertiles of one scale, and the step to the next.

use crate::collections::{ClaimedMap, ClaimedVec};
use crate::limits::{Reason, Ticks};
use crate::pieces::{DistinctPieces, Pieces};
use crate::solver::grid::{PartId, Parts, dimension};
use crate::solver::model::Task;
use crate::solver::turn::Turn;
use crate::wang::Side;

pub const TICKS_PER_TILE: Ticks = 100;
const TICKS_PER_FUSION: Ticks = 1200;
const TICKS_PER_FUSED_PAIR: Ticks = 100;

/// Two supertiles, by their numbers, of which the second lies to the east or south of the first.
pub type Pair = (u32, u32);

/// Trims along both axes in turn, until nothing changes or the passes that one step may take are over.
pub fn trim<T>(
    task: Task<'_>,
    pieces: &mut Pieces<T>,
    mut side: Side,
    turn: &mut Turn<'_>,
) -> Result<(), Reason> {
    for pass in 0..task.tuning.fusion.most_passes {
        if !pieces.trim_towards(side, &mut turn.meter)? && pass > 0 {
            break;
        }
        side = side.transposed();
    }
    Ok(())
}

#[derive(Debug)]
pub struct Level {
    pub supertiles: Pieces<PartId>,
    /// The least and the mean of their widths and heights.
    pub least_size: [u32; 2],
    pub mean_size: [f32; 2],
}

impl Level {
    /// The tiles themselves. Here and below, `None` says that nothing is left, so that the set cannot tile the plane.
    pub fn of_tiles(task: Task<'_>, parts: &mut Parts, turn: &mut Turn<'_>) -> Result<Option<Self>, Reason> {
        let mut tiles = DistinctPieces::with_capacity(task.tiles.len(), task.memory)?;
        turn.spend(TICKS_PER_TILE * task.tiles.len() as Ticks)?;
        for (tile, colors) in (0..).zip(task.tiles.tiles()) {
            tiles.add(colors.map(u64::from), || parts.store([1, 1], [tile]))?;
        }
        Self::new(task, tiles.finish(), parts, turn)
    }

    fn new(
        task: Task<'_>,
        mut supertiles: Pieces<PartId>,
        parts: &Parts,
        turn: &mut Turn<'_>,
    ) -> Result<Option<Self>, Reason> {
        trim(task, &mut supertiles, Side::East, turn)?;
        let list = &supertiles.list;
        let lengths =
            |dimension: usize| list.iter().map(move |supertile| parts.size(supertile.content)[dimension]);
        let least_size = lengths(0).min().zip(lengths(1).min());
        let mean_size = [0, 1]
            .map(|dimension| lengths(dimension).map(|length| length as f32).sum::<f32>() / list.len() as f32);
        Ok(least_size.map(|least_size| Self { supertiles, least_size: least_size.into(), mean_size }))
    }

    /// The next level, given all the `pairs` towards a side that a tiling may have.
    ///
    /// A pair that begins with a marker becomes one supertile. Any other supertile that is no marker, and follows none,
    /// stays as it is. Without markers, every pair is fused.
    pub fn fused(
        &self,
        task: Task<'_>,
        (pairs, towards): (&[Pair], Side),
        parts: &mut Parts,
        turn: &mut Turn<'_>,
    ) -> Result<Option<Self>, Reason> {
        turn.charge(TICKS_PER_FUSION);
        let (list, markers) = (&self.supertiles.list, self.markers(task, pairs, towards, parts)?);
        let is_marker = |supertile: u32| markers.as_ref().is_none_or(|markers| markers[supertile as usize]);
        let mut next = DistinctPieces::with_capacity(pairs.len(), task.memory)?;
        for &(first_number, second_number) in pairs {
            turn.spend(TICKS_PER_FUSED_PAIR)?;
            let (first, second) = (&list[first_number as usize], &list[second_number as usize]);
            let mut sides = second.colors.map(u64::from);
            if is_marker(first_number) {
                sides[towards.opposite() as usize] = first.step(towards).0.into();
                // A long side has both colours, in a number that no single colour has.
                for side in [towards.transposed(), towards.transposed().opposite()].map(|side| side as usize)
                {
                    sides[side] |= (1 + u64::from(first.colors[side])) << u32::BITS;
                }
                next.add(sides, || parts.pair(first.content, towards, second.content))?;
            } else if !is_marker(second_number) {
                next.add(sides, || Ok(second.content))?;
            }
        }
        Self::new(task, next.finish(), parts, turn)
    }

    /// For each supertile, whether it is a *marker*: whether its line is to be fused with the next one. Markers fill whole
    /// lines, and no two such lines can be neighbours. So a tiling is cut up in just one way, and the supertiles stay few.
    /// `None` if there are no markers, or if fusing them would gain nothing.
    fn markers(
        &self,
        task: Task<'_>,
        pairs: &[Pair],
        towards: Side,
        parts: &Parts,
    ) -> Result<Option<ClaimedVec<bool>>, Reason> {
        let (list, along) = (&self.supertiles.list, towards.transposed());
        // The supertiles of an endless line are all in one strongly connected component, which is the *kind* of the line.
        let components = self.supertiles.graph(along)?.components()?;
        let kind = |supertile: u32| components[list[supertile as usize].colors[along as usize] as usize];
        let thickness = |supertile: u32| parts.size(list[supertile as usize].content)[dimension(towards)];

        // Which kind may follow which, with the thinnest lines first, so that the lines come to be about equally thick.
        let successions = pairs.iter().map(|&(first, second)| (thickness(first), kind(first), kind(second)));
        let mut successions = ClaimedVec::collect(successions, task.memory)?;
        successions.sort_unstable();
        successions.dedup();
        let mut roles = ClaimedMap::new(task.memory);
        for group in successions.chunk_by(|one, other| one.1 == other.1) {
            let (own, followers) = (group[0].1, group.iter().map(|succession| succession.2));
            let is_marker = |kind: u32| kind == own || roles.get(&kind) == Some(&Role::Marker);
            if !roles.contains_key(&own) && !followers.clone().any(is_marker) {
                roles.insert(own, Role::Marker)?;
                followers.into_iter().try_for_each(|kind| roles.insert(kind, Role::Follower).map(drop))?;
            }
        }
        let is_marker = |supertile: u32| roles.get(&kind(supertile)) == Some(&Role::Marker);
        let markers = ClaimedVec::collect((0..list.len() as u32).map(is_marker), task.memory)?;

        // Fusing takes one line off each run of lines that are not markers. That leads somewhere only if the runs are
        // bounded, and a sign of that is a supertile which can follow nothing but a marker.
        let mut may_continue_run = markers.try_clone()?;
        for &(first, second) in pairs {
            may_continue_run[second as usize] |= !markers[first as usize];
        }
        Ok(pairs.iter().any(|&(_, second)| !may_continue_run[second as usize]).then_some(markers))
    }
}

/// What has been decided about a kind of line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Marker,
    /// It may follow a marker, and so cannot be one.
    Follower,
}
