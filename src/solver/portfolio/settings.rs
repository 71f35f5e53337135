//! Which methods run, and every number that steers them, by name.

use std::str::FromStr;

use super::registry::{Allotment, CONFIGURATION_COUNT, CONFIGURATIONS, Method, full_name};
use crate::schedule::{Policy, Share};
use crate::solver::tuning::{ROWS, Tuning};

/// The methods that the optimized solver may use, and the numbers that steer it. None of them can change an answer.
///
/// ```
/// use wangbench::solver::{Method, Settings};
///
/// let mut settings = Settings::DEFAULT.without(&[Method::Periodic]);
/// settings.set("search-first-restart", "500")?;
/// assert!(settings.set("search-first-restart", "0").is_err());
/// # Ok::<(), wangbench::solver::SettingsError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub(in crate::solver) tuning: Tuning,
    /// For each configuration in the registry.
    pub(super) allotments: [Allotment; CONFIGURATION_COUNT],
    is_on: [bool; Method::ALL.len()],
}

/// A number that [`Settings::set`] can change.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tunable {
    /// Its name, as `--option` takes it.
    pub name: String,
    /// Its shipped value.
    pub default: f64,
    /// The values that it may have.
    pub range: std::ops::RangeInclusive<f64>,
    /// Whether only whole numbers are allowed.
    pub is_integer: bool,
    /// What it does, in one line.
    pub help: &'static str,
}

/// A name or a value that the settings do not have.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// No method has this name.
    #[error("there is no method {0:?}; the methods are {names}", names = Method::ALL.map(|method| method.to_string()).join(", "))]
    UnknownMethod(String),
    /// No option has this name.
    #[error("there is no option {0:?}; `wangbench methods` lists them")]
    UnknownOption(String),
    /// The value is no number, or lies outside the option's range.
    #[error("{} takes a {}number from {} to {}, and not {value:?}", .option.name, if .option.is_integer { "whole " } else { "" }, .option.range.start(), .option.range.end())]
    BadValue {
        /// The option.
        option: Box<Tunable>,
        /// The text that was given.
        value: String,
    },
}

/// A number of an [`Allotment`]: its name, its help, its range, and where it is.
type AllotmentRow = (&'static str, &'static str, [f64; 2], fn(&mut Allotment) -> &mut f64);

const ALLOTMENT_ROWS: [AllotmentRow; 4] = [
    ("share", "Its weight in the schedule. At 0 it is off", [0.0, 1e6], |own| &mut own.share),
    ("half-life", "The ticks after which its weight has halved", [1.0, 1e12], |own| &mut own.half_life),
    ("half-life-per-cell", "More of those for each cell", [0.0, 1e6], |own| &mut own.half_life_per_cell),
    ("on-course", "Its weight while it is on course to need the ordinary work", [0.0, 1e6], |own| {
        &mut own.on_course
    }),
];

impl Settings {
    /// The shipped settings.
    pub const DEFAULT: Self = {
        let (mut allotments, mut number) = ([CONFIGURATIONS[0].1.allotment; CONFIGURATION_COUNT], 0);
        while number < allotments.len() {
            (allotments[number], number) = (CONFIGURATIONS[number].1.allotment, number + 1);
        }
        Self { tuning: Tuning::DEFAULT, allotments, is_on: [true; Method::ALL.len()] }
    };

    /// These settings with every other method turned off.
    #[must_use]
    pub fn only(mut self, methods: &[Method]) -> Self {
        Method::ALL.into_iter().for_each(|method| self.is_on[method as usize] &= methods.contains(&method));
        self
    }

    /// These settings with some methods turned off.
    #[must_use]
    pub fn without(mut self, methods: &[Method]) -> Self {
        methods.iter().for_each(|&method| self.is_on[method as usize] = false);
        self
    }

    /// Every option: first the tuning numbers, and then the methods' shares of the work.
    pub fn options() -> Vec<Tunable> {
        let tuning = ROWS.iter().map(|row| Tunable {
            name: format!("{}-{}", row.group, row.name).replace('_', "-"),
            default: (row.get)(&Tuning::DEFAULT),
            range: row.range.clone(),
            is_integer: row.is_integer,
            help: row.help,
        });
        let shares = (0..CONFIGURATION_COUNT).flat_map(|number| {
            ALLOTMENT_ROWS.map(|(name, help, [least, most], field)| Tunable {
                name: format!("{}-{name}", full_name(number)),
                default: *field(&mut { CONFIGURATIONS[number].1.allotment }),
                range: least..=most,
                is_integer: false,
                help,
            })
        });
        tuning.chain(shares).collect()
    }

    /// Changes the option with this name to the number that `value` spells.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), SettingsError> {
        let found = Self::options().into_iter().enumerate().find(|(_, option)| option.name == name);
        let (index, option) = found.ok_or_else(|| SettingsError::UnknownOption(name.into()))?;
        let is_allowed =
            |number: &f64| option.range.contains(number) && (!option.is_integer || number.fract() == 0.0);
        let Some(number) = value.trim().parse().ok().filter(is_allowed) else {
            return Err(SettingsError::BadValue { option: Box::new(option), value: value.into() });
        };
        self.set_by_index(index, number);
        Ok(())
    }

    /// Changes the option at this place in the list of [`options`](Self::options).
    pub(super) fn set_by_index(&mut self, index: usize, number: f64) {
        match index.checked_sub(ROWS.len()) {
            None => (ROWS[index].set)(&mut self.tuning, number),
            Some(index) => {
                let (.., field) = ALLOTMENT_ROWS[index % ALLOTMENT_ROWS.len()];
                *field(&mut self.allotments[index / ALLOTMENT_ROWS.len()]) = number;
            }
        }
    }

    pub(super) fn is_on(&self, method: Method) -> bool {
        self.is_on[method as usize]
    }

    /// The share of a configuration on a region of so many cells, unless it is off.
    pub(super) fn share(&self, number: usize, cells: u64) -> Option<Share> {
        /// A smaller share would be lost in the arithmetic of the schedule's clocks.
        const LEAST_SHARE: f64 = 1e-9;
        let Allotment { share, half_life, half_life_per_cell, on_course } = self.allotments[number];
        let half_life = half_life + half_life_per_cell * cells as f64;
        (share >= LEAST_SHARE && self.is_on(CONFIGURATIONS[number].0)).then_some(Share {
            weight: share,
            half_life,
            on_course,
        })
    }

    pub(super) fn policy(&self, cells: u64, tiles: usize) -> Policy {
        let tuning = &self.tuning.schedule;
        let ticks_per_cell = tuning.ordinary_ticks_per_cell + tuning.ordinary_ticks_per_tile * tiles as f64;
        Policy {
            shortest_turn: tuning.shortest_turn,
            longest_turn: tuning.longest_turn,
            unlikely: tuning.unlikely,
            promising: tuning.promising,
            on_course: tuning.on_course,
            least_decay: tuning.least_decay,
            ordinary_work: ticks_per_cell * cells as f64,
            impatience: tuning.impatience,
            behind: tuning.behind,
        }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl FromStr for Method {
    type Err = SettingsError;

    fn from_str(name: &str) -> Result<Self, SettingsError> {
        let method = Self::ALL.into_iter().find(|method| method.to_string() == name);
        method.ok_or_else(|| SettingsError::UnknownMethod(name.into()))
    }
}
