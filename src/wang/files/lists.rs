//! Reads the long lists of a problem file into claimed memory, one item at a time, so that nothing is held twice.

use std::fmt::{self, Write};
use std::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::ProblemFileError;
use super::values::{ColorName, visit_color};
use crate::collections::{ClaimedVec, Interner};
use crate::limits::{Memory, OutOfMemory};

/// The number of a colour's name in [`Names`].
pub(super) type NameId = u32;

/// The names of prescribed colours. They become colours once the tiles are known, which may come later.
pub(super) struct Names {
    spellings: Interner<u8>,
    scratch: String,
}

impl Names {
    pub fn new(memory: &Memory) -> Self {
        Self { spellings: Interner::new(memory), scratch: String::new() }
    }

    pub fn number(&mut self, name: &ColorName<'_>) -> Result<NameId, OutOfMemory> {
        self.scratch.clear();
        write!(self.scratch, "{name}").expect("a string can be written to");
        self.spellings.intern(self.scratch.as_bytes())
    }

    /// The names, in the order of their numbers.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let name = |id| str::from_utf8(self.spellings.get(id)).expect("a name is text");
        (0..self.spellings.len() as NameId).map(name)
    }
}

/// A list of strings, end to end.
pub(super) struct Strings {
    text: ClaimedVec<u8>,
    ends: ClaimedVec<usize>,
}

impl Strings {
    pub fn new(memory: &Memory) -> Self {
        Self { text: ClaimedVec::new(memory), ends: ClaimedVec::new(memory) }
    }

    pub fn push(&mut self, string: &str) -> Result<(), OutOfMemory> {
        self.text.extend_from_slice(string.as_bytes())?;
        self.ends.push(self.text.len())
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        let text = str::from_utf8(&self.text).expect("it was joined from text");
        self.ends.iter().scan(0, |start, &end| Some(&text[std::mem::replace(start, end)..end]))
    }
}

/// The value of `north`, `east`, `south` or `west`.
pub(super) enum SideColors {
    Uniform(NameId),
    /// Each entry of the list, and how often it repeats.
    Runs(ClaimedVec<(Option<NameId>, u32)>),
}

/// `cause` as an error of the format. A lack of memory is also noted in `shortage`.
pub(super) fn refusal<E: Error>(cause: ProblemFileError, shortage: &mut Option<OutOfMemory>) -> E {
    if let ProblemFileError::Memory(cause) = cause {
        *shortage = Some(cause);
    }
    E::custom(cause)
}

/// Passes each item of `list` to `take`. The list is described by `expected`.
pub(super) fn each<'de, D: Deserializer<'de>, Item: Deserialize<'de>>(
    list: D,
    expected: &'static str,
    shortage: &mut Option<OutOfMemory>,
    take: impl FnMut(Item) -> Result<(), ProblemFileError>,
) -> Result<(), D::Error> {
    struct Each<'a, Item, Take>(&'static str, &'a mut Option<OutOfMemory>, Take, PhantomData<Item>);

    impl<'de, Item, Take> Visitor<'de> for Each<'_, Item, Take>
    where
        Item: Deserialize<'de>,
        Take: FnMut(Item) -> Result<(), ProblemFileError>,
    {
        type Value = ();

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str(self.0)
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
            let Self(_, shortage, mut take, _) = self;
            while let Some(item) = items.next_element()? {
                take(item).map_err(|cause| refusal(cause, shortage))?;
            }
            Ok(())
        }
    }
    list.deserialize_seq(Each(expected, shortage, take, PhantomData))
}

/// Reads [`SideColors`].
pub(super) struct SideVisitor<'a> {
    pub names: &'a mut Names,
    pub memory: &'a Memory,
    pub shortage: &'a mut Option<OutOfMemory>,
}

impl SideVisitor<'_> {
    fn uniform<E: Error>(self, name: ColorName<'_>) -> Result<SideColors, E> {
        self.names
            .number(&name)
            .map(SideColors::Uniform)
            .map_err(|cause| refusal(cause.into(), self.shortage))
    }
}

impl<'de> Visitor<'de> for SideVisitor<'_> {
    type Value = SideColors;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a colour, or a list of colours and nulls")
    }

    visit_color!(Self::uniform);

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<SideColors, A::Error> {
        let mut runs: ClaimedVec<(Option<NameId>, u32)> = ClaimedVec::new(self.memory);
        let mut last_entry = None;
        while let Some(entry) = items.next_element::<Option<ColorName<'de>>>()? {
            match runs.last_mut() {
                Some((_, len)) if entry == last_entry && *len < u32::MAX => *len += 1,
                _ => {
                    let name = entry.as_ref().map(|name| self.names.number(name)).transpose();
                    let added = name.and_then(|name| runs.push((name, 1)));
                    added.map_err(|cause| refusal(cause.into(), self.shortage))?;
                    last_entry = entry;
                }
            }
        }
        Ok(SideColors::Runs(runs))
    }
}
