//! What a family is given, and the pieces of regions that several families need.

use std::ops::RangeInclusive;

use super::{FamilyError, Size, split_parameters};
use crate::limits::Memory;
use crate::wang::random::Random;
use crate::wang::{Color, EdgeRun, Region, RegionBuilder, Side};

/// The most positions for a family whose work or file grows with the area.
const MAX_VISITED_POSITIONS: u64 = 100_000_000;

pub(super) struct Request<'a> {
    usage: &'static str,
    /// Each parameter's name and value.
    parameters: Vec<(&'static str, &'a str)>,
    pub width: u32,
    pub height: u32,
    pub random: Random,
    pub memory: Memory,
}

impl<'a> Request<'a> {
    pub(super) fn new(
        usage: &'static str,
        values: Vec<&'a str>,
        size: Size,
        seed: u64,
        memory: &Memory,
    ) -> Result<Self, FamilyError> {
        let (_, names) = split_parameters(usage);
        if names.len() != values.len() {
            return Err(FamilyError::Usage(usage));
        }
        let parameters = names.into_iter().zip(values).collect();
        Ok(Self {
            usage,
            parameters,
            width: size.width,
            height: size.height,
            random: Random::new(seed),
            memory: memory.clone(),
        })
    }

    pub(super) fn text(&self, name: &str) -> &'a str {
        self.parameters.iter().find(|(known, _)| *known == name).expect("the usage has this parameter").1
    }

    pub(super) fn number(&self, name: &'static str, range: RangeInclusive<u32>) -> Result<u32, FamilyError> {
        let number = self.text(name).parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| {
            self.unsuitable(name, format!("a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub(super) fn unsuitable(&self, what: &'static str, expected: impl Into<String>) -> FamilyError {
        FamilyError::Unsuitable { usage: self.usage, what, expected: expected.into() }
    }

    pub(super) fn require_size(&self, suits: bool, expected: &str) -> Result<(), FamilyError> {
        if suits { Ok(()) } else { Err(self.unsuitable("the size", expected)) }
    }

    /// For the families that visit every position.
    pub(super) fn require_moderate_area(&self) -> Result<(), FamilyError> {
        let positions = u64::from(self.width) * u64::from(self.height);
        self.require_size(
            positions <= MAX_VISITED_POSITIONS,
            &format!("at most {MAX_VISITED_POSITIONS} positions"),
        )
    }

    pub(super) fn rectangle(&self) -> RegionBuilder {
        Region::builder_in(self.width, self.height, &self.memory)
    }

    /// The box with one colour all round.
    pub(super) fn framed(&self, color: Color) -> RegionBuilder {
        Side::ALL.into_iter().fold(self.rectangle(), |region, side| region.border(side, color))
    }

    /// Prescribes a colour for each position along one side of the box.
    pub(super) fn along(
        &self,
        region: RegionBuilder,
        side: Side,
        colors: impl IntoIterator<Item = Color>,
    ) -> RegionBuilder {
        let first = EdgeRun { len: 1, ..EdgeRun::along_box(self.width, self.height, side, 0) };
        (0..).zip(colors).fold(region, |region, (index, color)| {
            let (x, y) = if side.is_horizontal() { (index, first.y) } else { (first.x, index) };
            region.edge_run(EdgeRun { x, y, color, ..first })
        })
    }

    pub(super) fn random_position(&mut self) -> (u32, u32) {
        (self.random.below(self.width), self.random.below(self.height))
    }
}
