//! The flags that switch the optimized solver's methods off and change its options.

use std::fmt;
use std::str::FromStr;

use crate::solver::{Method, Settings, SettingsError};

/// The values of `--only`, `--without` and `--option`.
#[derive(Clone, Debug, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Methods of the optimized solver (see `wangbench methods`)")]
pub struct Tuning {
    /// Run only these methods
    #[arg(long, value_name = "M,…", value_delimiter = ',', value_parser = parse_method)]
    pub(crate) only: Vec<Method>,
    /// Run all methods but these
    #[arg(long, value_name = "M,…", value_delimiter = ',', value_parser = parse_method)]
    pub(crate) without: Vec<Method>,
    /// Change an option; repeatable
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = Assignment::from_str)]
    pub(crate) options: Vec<Assignment>,
}

impl Tuning {
    /// Whether any method is named.
    pub fn selects_methods(&self) -> bool {
        !self.only.is_empty() || !self.without.is_empty()
    }

    /// The first of the flags that was given, if any was.
    pub fn first_flag(&self) -> Option<&'static str> {
        let counts = [
            ("--only", self.only.len()),
            ("--without", self.without.len()),
            ("--option", self.options.len()),
        ];
        counts.into_iter().find(|&(_, count)| count > 0).map(|(flag, _)| flag)
    }

    /// The shipped settings with these changes.
    pub(crate) fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        for Assignment { name, value } in &self.options {
            settings.set(name, value).expect("an assignment is tried when it is read");
        }
        if !self.only.is_empty() {
            settings = settings.only(&self.only);
        }
        settings.without(&self.without)
    }
}

/// Reads one name of a list, which may have a space after each comma.
pub(crate) fn parse_method(name: &str) -> Result<Method, SettingsError> {
    name.trim().parse()
}

/// The name of an option, and a value that it may have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Assignment {
    name: String,
    value: String,
}

/// Why a text is not an [`Assignment`].
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadAssignment {
    #[error("write NAME=VALUE; `wangbench methods` lists the options")]
    NoValue,
    #[error(transparent)]
    Refused(#[from] SettingsError),
}

impl FromStr for Assignment {
    type Err = BadAssignment;

    fn from_str(text: &str) -> Result<Self, BadAssignment> {
        let (name, value) = text.split_once('=').ok_or(BadAssignment::NoValue)?;
        Settings::default().set(name.trim(), value)?;
        Ok(Self { name: name.trim().into(), value: value.into() })
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}={}", self.name, self.value)
    }
}
