//! Python's objects as input for serde. So keywords go through the reader of problem files, with its rules
//! and its messages.

use std::fmt::{self, Display};

use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyInt, PyList, PyMapping, PyString, PyTuple};
use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeSeed, Error as _, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use crate::colors::{Colors, Role};
use crate::errors::{bad_input, refused};

type Object<'py> = Bound<'py, PyAny>;

/// An iterator may be endless, so Ctrl-C is looked for after this many items.
const ITEMS_BETWEEN_LOOKS: usize = 1 << 12;

#[derive(Debug)]
pub enum Error {
    /// A value is wrong, at a path such as `.pins[2].x`.
    Refused { path: String, cause: String },
    /// Python code raised this.
    Raised(PyErr),
}

impl Error {
    fn inside(mut self, step: fmt::Arguments<'_>) -> Self {
        if let Self::Refused { path, .. } = &mut self {
            *path = format!("{step}{path}");
        }
        self
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused { path, cause } if path.is_empty() => cause.fmt(formatter),
            Self::Refused { path, cause } => write!(formatter, "{}: {cause}", path.trim_start_matches('.')),
            Self::Raised(raised) => raised.fmt(formatter),
        }
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    fn custom<T: Display>(cause: T) -> Self {
        Self::Refused { path: String::new(), cause: cause.to_string() }
    }

    /// Serde's name for `None` is "unit value".
    fn invalid_type(found: Unexpected<'_>, expected: &dyn de::Expected) -> Self {
        let found = if found == Unexpected::Unit { Unexpected::Other("null") } else { found };
        Self::custom(format_args!("invalid type: {found}, expected {expected}"))
    }
}

impl From<PyErr> for Error {
    fn from(raised: PyErr) -> Self {
        Self::Raised(raised)
    }
}

impl From<wangbench::wang::ProblemFileError> for Error {
    fn from(cause: wangbench::wang::ProblemFileError) -> Self {
        Self::Raised(refused(cause))
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match error {
            Error::Raised(raised) => raised,
            other => bad_input(other),
        }
    }
}

/// Reads one argument.
pub fn read<T: de::DeserializeOwned>(name: &str, object: &Object<'_>) -> PyResult<T> {
    Ok(T::deserialize(Value(object.clone(), Role::Other))
        .map_err(|error| error.inside(format_args!("{name}")))?)
}

/// Keys with their values, as a JSON object. With `colors`, the keys of a problem file take any hashable colour.
pub fn object<'de, 'py>(
    pairs: impl Iterator<Item = (Object<'py>, Object<'py>)>,
    colors: Option<Colors<'_>>,
) -> impl Deserializer<'de, Error = Error> {
    de::value::MapAccessDeserializer::new(Pairs {
        pairs: pairs.map(Ok),
        current: None,
        role: colors.map_or(Role::Other, Role::Keys),
    })
}

struct Value<'a, 'py>(Object<'py>, Role<'a>);

impl<'de> Deserializer<'de> for Value<'_, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let Self(value, role) = self;
        let item = |item| Ok(Value(item, role.of_items()));
        if value.is_none() {
            visitor.visit_unit()
        } else if value.is_exact_instance_of::<PyInt>()
            && (value.extract::<i64>().is_ok() || matches!(role, Role::Other))
        {
            visit_number(&value, visitor)
        } else if let Ok(text) = value.cast::<PyString>() {
            match role {
                // slabbe writes a tile as a word of four letters.
                Role::Tile(_) => visit_items(value.try_iter()?.map(|letter| item(letter?)), visitor),
                _ => visitor.visit_str(text.to_str()?),
            }
        } else if let Ok(list) = value.cast::<PyList>() {
            visit_items(list.iter().map(item), visitor)
        } else if let Some(name) = role.color_name(&value)? {
            visitor.visit_str(&name)
        } else if let Ok(tuple) = value.cast::<PyTuple>() {
            visit_items(tuple.iter().map(item), visitor)
        } else if let Some(pairs) = entries(&value)? {
            visitor.visit_map(Pairs { pairs, current: None, role })
        } else {
            visit_foreign(&value, role, visitor)
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.0.is_none() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    /// A mapping can stand for a list of objects, such as `{(x, y): tiles}` for the pins.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match entries(&self.0)? {
            Some(pairs) => visit_items(
                pairs.map(|pair| pair.map(|(key, value)| Entry { key, value, role: self.1 })),
                visitor,
            ),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self.0.str()?.to_str()?.into_deserializer())
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct
        newtype_struct tuple tuple_struct map struct identifier ignored_any
    }
}

impl<'de> IntoDeserializer<'de, Error> for Value<'_, '_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

/// The keys and values of `value`, if it is a dict or any other mapping.
fn entries<'py>(
    value: &Object<'py>,
) -> PyResult<Option<impl Iterator<Item = PyResult<(Object<'py>, Object<'py>)>> + use<'py>>> {
    // Asking the abstract class is slow, so only what has keys is asked.
    let is_mapping = value.is_instance_of::<PyDict>()
        || (value.hasattr(pyo3::intern!(value.py(), "keys"))? && value.cast::<PyMapping>().is_ok());
    if !is_mapping {
        return Ok(None);
    }
    Ok(Some(value.call_method0(pyo3::intern!(value.py(), "items"))?.try_iter()?.map(|pair| pair?.extract())))
}

/// Any other type goes by what it can do, which covers NumPy's and Sage's.
fn visit_foreign<'de, V: Visitor<'de>>(
    value: &Object<'_>,
    role: Role<'_>,
    visitor: V,
) -> Result<V::Value, Error> {
    if let Ok(truth) = value.extract() {
        return visitor.visit_bool(truth);
    }
    let is_bytes = value.is_instance_of::<PyBytes>() || value.is_instance_of::<PyByteArray>();
    if is_bytes || !value.hasattr(pyo3::intern!(value.py(), "__iter__"))? {
        return visit_number(value, visitor);
    }
    let items = value.try_iter()?.enumerate().map(|(index, item)| {
        if index % ITEMS_BETWEEN_LOOKS == 0 {
            value.py().check_signals()?;
        }
        item.map(|item| Value(item, role.of_items()))
    });
    visit_items(items, visitor)
}

fn visit_number<'de, V: Visitor<'de>>(value: &Object<'_>, visitor: V) -> Result<V::Value, Error> {
    if let Ok(number) = value.extract() {
        visitor.visit_u64(number)
    } else if let Ok(number) = value.extract() {
        visitor.visit_i64(number)
    } else if let Ok(number) = value.extract() {
        visitor.visit_f64(number)
    } else {
        Err(Error::invalid_type(Unexpected::Other(value.get_type().name()?.to_str()?), &visitor))
    }
}

fn visit_items<'de, Item: Deserializer<'de, Error = Error>, V: Visitor<'de>>(
    items: impl Iterator<Item = PyResult<Item>>,
    visitor: V,
) -> Result<V::Value, Error> {
    let mut items = Items { items: items.fuse(), taken: 0 };
    let value = visitor.visit_seq(&mut items)?;
    match items.items.next() {
        None => Ok(value),
        Some(_) => Err(Error::custom(format_args!("expected no more than {} items", items.taken))),
    }
}

struct Items<Source> {
    items: Source,
    taken: usize,
}

impl<'de, Item, Source> de::SeqAccess<'de> for Items<Source>
where
    Item: Deserializer<'de, Error = Error>,
    Source: Iterator<Item = PyResult<Item>>,
{
    type Error = Error;

    fn next_element_seed<T: DeserializeSeed<'de>>(&mut self, seed: T) -> Result<Option<T::Value>, Error> {
        let Some(item) = self.items.next() else { return Ok(None) };
        let value =
            seed.deserialize(item?).map_err(|error| error.inside(format_args!("[{}]", self.taken)))?;
        self.taken += 1;
        Ok(Some(value))
    }
}

struct Pairs<'a, 'py, Source> {
    pairs: Source,
    role: Role<'a>,
    current: Option<(Bound<'py, PyString>, Object<'py>)>,
}

impl<'de, 'py, Source: Iterator<Item = PyResult<(Object<'py>, Object<'py>)>>> de::MapAccess<'de>
    for Pairs<'_, 'py, Source>
{
    type Error = Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, Error> {
        let Some((key, value)) = self.pairs.next().transpose()? else { return Ok(None) };
        let (key, _) = self.current.insert((key.str()?, value));
        seed.deserialize(key.to_str()?.into_deserializer()).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Error> {
        let (key, value) = self.current.take().expect("a key comes before its value");
        seed.deserialize(Value(value, self.role.of_key(key.to_str()?)))
            .map_err(|error| error.inside(format_args!(".{key}")))
    }
}

/// An entry of a dict, as an object whose last field is the value, and whose others are in the key.
struct Entry<'a, 'py> {
    role: Role<'a>,
    key: Object<'py>,
    value: Object<'py>,
}

impl<'de> Deserializer<'de> for Entry<'_, '_> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        Err(Error::invalid_type(Unexpected::Other("an entry of a dict"), &visitor))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let in_key = &fields[..fields.len() - 1];
        let Some(key) = self.key.cast::<PyTuple>().ok().filter(|key| key.len() == in_key.len()) else {
            return Err(Error::custom(format_args!("expected a tuple ({}) as the key", in_key.join(", "))));
        };
        let pairs = fields.iter().zip(key.iter().chain([self.value]));
        visitor.visit_map(MapDeserializer::new(
            pairs.map(|(&field, value)| (field, Value(value, self.role.of_key(field)))),
        ))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
