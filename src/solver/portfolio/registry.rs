//! The worker behind each method.

use crate::solver::methods::backtracking::direct;
use crate::solver::methods::balanced::Balanced;
use crate::solver::methods::bit_parallel::Lanes;
use crate::solver::methods::blocks::Blocks;
use crate::solver::methods::cdcl::long_run::LongRun;
use crate::solver::methods::cdcl::restarts::Starts;
use crate::solver::methods::coloring::Weights;
use crate::solver::methods::elimination::Crossings;
use crate::solver::methods::lns::{Chains, Greedy, Plots, Repair};
use crate::solver::methods::periodic::folds::{self, Folds};
use crate::solver::methods::periodic::guillotine::Quilts;
use crate::solver::methods::shifts::Shifts;
use crate::solver::methods::supertiles::fusion::Fusion;
use crate::solver::methods::supertiles::growth::Growth;
use crate::solver::methods::sweep::Sweep;
use crate::solver::methods::transfer::Lines;
use crate::solver::methods::windows::contradiction::Plain;
use crate::solver::methods::windows::growing::Windows;
use crate::solver::model::context::Context;
use crate::solver::model::worker::Worker;
use crate::solver::portfolio::settings::Method;

impl Method {
    /// The worker, unless it has nothing to offer this problem. Each thread beyond the first adds a
    /// `member` to the long searches.
    #[inline]
    pub(crate) fn worker<'a>(self, context: Context<'a>, member: usize) -> Option<Box<dyn Worker + 'a>> {
        // The others are large, and a tiny problem is over before the stack would have grown to hold them.
        if self == Self::Direct { direct(context) } else { self.any_worker(context, member) }
    }

    #[inline(never)]
    fn any_worker<'a>(self, context: Context<'a>, member: usize) -> Option<Box<dyn Worker + 'a>> {
        Some(match self {
            Self::Plain => Box::new(Plain::new(context)),
            Self::Direct => direct(context)?,
            Self::Sweep => Box::new(Sweep::new(context)?),
            Self::Crossings => Box::new(Crossings::new(context)?),
            Self::Weights => Box::new(Weights::new(context.task())),
            Self::Lines => Box::new(Lines::new(context.task())),
            Self::Tori => Box::new(Folds::new(context, folds::tori(context.region))),
            Self::Frames => Box::new(Folds::new(context, folds::frames(context.region))),
            Self::Cylinders => Box::new(Folds::new(context, folds::cylinders(context.region))),
            Self::Quilts => Box::new(Quilts::new(context)?),
            Self::Repair => Box::new(Repair::new(context)?),
            Self::Greedy => Box::new(Greedy::new(context)?),
            Self::Plots => Box::new(Plots::new(context)?),
            Self::Chains => Box::new(Chains::new(context)?),
            Self::Windows => Box::new(Windows::new(context)),
            Self::Balanced if !context.region.is_free() => return None,
            Self::Balanced => Box::new(Balanced::new(context.task())),
            Self::Fusion => Box::new(Fusion::new(context)?),
            Self::Growth => Box::new(Growth::new(context)?),
            Self::Shifts => Box::new(Shifts::new(context)?),
            Self::Blocks => Box::new(Blocks::new(context, member)),
            Self::Lanes => Box::new(Lanes::new(context)),
            Self::Starts => Box::new(Starts::new(context)),
            Self::Search => Box::new(LongRun::new(context, member)),
        })
    }

    /// Whether its tilings follow a seed, and repeat nothing on purpose.
    pub(super) fn is_varied(self) -> bool {
        matches!(self, Self::Sweep | Self::Greedy | Self::Plots | Self::Growth | Self::Starts | Self::Search)
    }
}
