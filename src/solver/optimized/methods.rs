//! The technique behind each method.

use super::balanced::Balanced;
use super::blocks::Blocks;
use super::context::Context;
use super::crossings::Crossings;
use super::direct::direct;
use super::folds::{self, Folds};
use super::fusion::Fusion;
use super::growth::Growth;
use super::lanes::Lanes;
use super::lines::Lines;
use super::patching::{Chains, Greedy, Plots, Repair};
use super::plain::Plain;
use super::quilts::Quilts;
use super::settings::Method;
use super::shifts::Shifts;
use super::starts::Starts;
use super::sweep::Sweep;
use super::technique::Technique;
use super::thorough::Thorough;
use super::weights::Weights;
use super::windows::Windows;

impl Method {
    /// The technique, unless it has nothing to offer this problem. Each thread beyond the first adds a
    /// `member` to the long searches.
    #[inline]
    pub(super) fn technique<'a>(
        self,
        context: Context<'a>,
        member: usize,
    ) -> Option<Box<dyn Technique + 'a>> {
        // The others are large, and a tiny problem is over before the stack would have grown to hold them.
        if self == Self::Direct { direct(context) } else { self.any_technique(context, member) }
    }

    #[inline(never)]
    fn any_technique<'a>(self, context: Context<'a>, member: usize) -> Option<Box<dyn Technique + 'a>> {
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
            Self::Search => Box::new(Thorough::new(context, member)),
        })
    }

    /// Whether its tilings follow a seed, and repeat nothing on purpose.
    pub(super) fn is_varied(self) -> bool {
        matches!(self, Self::Sweep | Self::Greedy | Self::Plots | Self::Growth | Self::Starts | Self::Search)
    }
}
