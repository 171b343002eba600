//! Enums whose variants have the same fixed names in files, in the API and in catalogue codes.
//!
//! `strum` with serde would need each name twice, and would not offer the nearest name for a slip.

use crate::text::{self, Locale, Message};

pub trait Named: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    fn name(self) -> &'static str;

    /// The variant called `name`, or a message that offers the nearest.
    fn parse(name: &str) -> Result<Self, Message> {
        let found = Self::ALL.iter().copied().find(|variant| variant.name() == name);
        found.ok_or_else(|| unknown(name, Self::ALL.iter().map(|variant| variant.name()).collect()))
    }
}

impl Named for Locale {
    const ALL: &'static [Self] = &Locale::ALL;

    fn name(self) -> &'static str {
        self.tag()
    }
}

fn unknown(name: &str, names: Vec<&str>) -> Message {
    Message::new("recipe.unknown-value")
        .with("name", text::excerpt(name, 60))
        .with("nearest", text::nearest(name, names.iter().copied()).unwrap_or_default())
        .with_arg("all", text::one_of(&names))
}

pub(super) fn unknown_key(key: &str, known: &[&str]) -> Message {
    Message::new("recipe.unknown-key")
        .with("name", text::excerpt(key, 60))
        .with("nearest", text::nearest(key, known.iter().copied()).unwrap_or_default())
}

#[macro_export]
macro_rules! named {
    ($(#[$meta:meta])* pub enum $enum:ident {
        $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $enum {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $crate::recipe::Named for $enum {
            const ALL: &'static [Self] = &[$(Self::$variant,)+];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        impl serde::Serialize for $enum {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str($crate::recipe::Named::name(*self))
            }
        }

        impl<'de> serde::Deserialize<'de> for $enum {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let name = <String as serde::Deserialize>::deserialize(from)?;
                $crate::recipe::Named::parse(&name).map_err(serde::de::Error::custom)
            }
        }
    };
}
