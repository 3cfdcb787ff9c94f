//! Parsed TOML as a serde source that takes each value for what it plainly means.

use std::collections::BTreeSet;
use std::vec;

use serde::de::value::MapAccessDeserializer;
use serde::de::{DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::forward_to_deserialize_any;
use serde_spanned::de::{SpannedDeserializer, is_spanned};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Key, LocatedError, yes_or_no};

/// Whole numbers are exact as floats up to here.
const LARGEST_EXACT: f64 = (1_u64 << 53) as f64;

/// A value or a key of a TOML document.
pub(crate) struct Lenient<'de>(pub(crate) Spanned<DeValue<'de>>);

/// Any value but a table as text: `on` for true, and a list's values joined by commas.
pub(crate) fn plain_text(value: &DeValue<'_>) -> Option<String> {
    Some(match value {
        DeValue::String(text) => text.trim().to_owned(),
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).map_or(number.to_string(), |whole| whole.to_string())
        }
        DeValue::Float(number) => number.as_str().parse::<f64>().ok()?.to_string(),
        DeValue::Boolean(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
        DeValue::Datetime(date) => date.to_string(),
        DeValue::Array(items) => {
            items.iter().map(|item| plain_text(item.get_ref())).collect::<Option<Vec<_>>>()?.join(", ")
        }
        DeValue::Table(_) => return None,
    })
}

impl<'de> Lenient<'de> {
    /// A number, whether it is written with a point, without one or in quotes.
    fn number(&self) -> Option<f64> {
        plain_text(self.0.get_ref())?.parse().ok()
    }

    fn integer<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LocatedError> {
        match self.number().filter(|number| number.fract() == 0.0 && number.abs() <= LARGEST_EXACT) {
            Some(whole) => visitor.visit_i64(whole as i64),
            None => self.deserialize_any(visitor),
        }
    }
}

/// Reads a value with `seed`, which may find fault with it only afterwards, as `try_from` does.
fn read_with<'de, S: DeserializeSeed<'de>>(seed: S, value: Spanned<DeValue<'de>>) -> Result<S::Value, LocatedError> {
    let offset = value.span().start;
    seed.deserialize(Lenient(value)).map_err(|error| error.at(offset))
}

/// The items of a list.
struct Items<'de>(vec::IntoIter<Spanned<DeValue<'de>>>);

impl<'de> Items<'de> {
    fn visit<V: Visitor<'de>>(items: Vec<Spanned<DeValue<'de>>>, visitor: V) -> Result<V::Value, LocatedError> {
        let (count, mut items) = (items.len(), Self(items.into_iter()));
        let list = visitor.visit_seq(&mut items)?;
        match items.0.len() {
            0 => Ok(list),
            left => Err(LocatedError::custom(format!("this list has {count} items; give {}", count - left))),
        }
    }
}

impl<'de> SeqAccess<'de> for Items<'de> {
    type Error = LocatedError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, LocatedError> {
        self.0.next().map(|item| read_with(seed, item)).transpose()
    }
}

/// A table's keys and values by turns, in the order of the file.
struct Entries<'de>(Items<'de>);

impl<'de> Entries<'de> {
    /// Spells each key as `known` does, if it is there.
    fn new(table: DeTable<'de>, known: &[&'static str]) -> Result<Self, LocatedError> {
        let mut entries: Vec<_> = table.into_iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let (mut seen, mut items) = (BTreeSet::new(), Vec::new());
        for (key, value) in entries {
            let (span, typed) = (key.span(), key.into_inner());
            let key = respelt(&typed, known).map_or(typed, Into::into);
            if !seen.insert(Key::new(&key)) {
                return Err(LocatedError::custom(format!("\"{key}\" is given twice; remove one")).at(span.start));
            }
            items.extend([Spanned::new(span, DeValue::String(key)), value]);
        }
        Ok(Self(Items(items.into_iter())))
    }
}

impl<'de> MapAccess<'de> for Entries<'de> {
    type Error = LocatedError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, LocatedError> {
        self.0.next_element_seed(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, LocatedError> {
        self.0.next_element_seed(seed)?.ok_or_else(|| LocatedError::custom("a key has no value"))
    }
}

/// The known name that differs from `typed` only in letter case and in what stands between its words.
fn respelt(typed: &str, known: &[&'static str]) -> Option<&'static str> {
    let letters = |name: &str| Key::new(name).letters();
    let exact = known.iter().find(|&&name| name == typed);
    exact.or_else(|| known.iter().find(|name| letters(name) == letters(typed))).copied()
}

macro_rules! forward {
    ($target:ident: $($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LocatedError> {
            self.$target(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Lenient<'de> {
    type Error = LocatedError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LocatedError> {
        let too_large = || LocatedError::custom("this number is too large; check its digits");
        match self.0.into_inner() {
            DeValue::String(text) => visitor.visit_str(&text),
            DeValue::Integer(number) => match i64::from_str_radix(number.as_str(), number.radix()) {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => visitor.visit_u64(number.as_str().parse().map_err(|_| too_large())?),
            },
            DeValue::Float(number) => visitor.visit_f64(number.as_str().parse().map_err(|_| too_large())?),
            DeValue::Boolean(truth) => visitor.visit_bool(truth),
            DeValue::Datetime(date) => visitor.visit_string(date.to_string()),
            DeValue::Array(items) => Items::visit(items.into_iter().collect(), visitor),
            DeValue::Table(table) => visitor.visit_map(Entries::new(table, &[])?),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LocatedError> {
        match self.number() {
            Some(number) => visitor.visit_f64(number),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LocatedError> {
        match plain_text(self.0.get_ref()).as_deref().and_then(yes_or_no) {
            Some(is_on) => visitor.visit_bool(is_on),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LocatedError> {
        match plain_text(self.0.get_ref()) {
            Some(text) if !self.0.get_ref().is_str() => visitor.visit_string(text),
            _ => self.deserialize_any(visitor),
        }
    }

    /// A struct with flattened parts does not say which keys it knows, so ours are all in lower case.
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LocatedError> {
        match self.0.get_ref().as_str() {
            Some(key) => visitor.visit_string(key.to_lowercase()),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LocatedError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, LocatedError> {
        visitor.visit_newtype_struct(self)
    }

    /// One item may stand for a list of one.
    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, LocatedError> {
        if self.0.get_ref().is_array() {
            return self.deserialize_any(visitor);
        }
        Items::visit(vec![self.0], visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, LocatedError> {
        let span = self.0.span();
        if is_spanned(name) {
            return visitor.visit_map(SpannedDeserializer::new(self, span));
        }
        match self.0.into_inner() {
            DeValue::Table(table) => visitor.visit_map(Entries::new(table, fields)?),
            other => Lenient(Spanned::new(span, other)).deserialize_any(visitor),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, LocatedError> {
        if let Some(typed) = plain_text(self.0.get_ref()) {
            return visitor.visit_enum(respelt(&typed, variants).unwrap_or(&typed).into_deserializer());
        }
        match self.0.into_inner() {
            DeValue::Table(table) if table.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(Entries::new(table, variants)?))
            }
            _ => Err(LocatedError::custom(format!("give one of these, in quotes: {}", variants.join(", ")))),
        }
    }

    forward!(integer: deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    forward!(integer: deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    forward!(deserialize_f64: deserialize_f32);
    forward!(deserialize_str: deserialize_string);
    forward_to_deserialize_any!(char bytes byte_buf unit unit_struct tuple tuple_struct map ignored_any);
}

impl<'de> IntoDeserializer<'de, LocatedError> for Lenient<'de> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
