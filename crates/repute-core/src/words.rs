//! Enums whose variants are fixed words: on the command line, in JSON and in the database.

use crate::text::Quoted;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{found} is not one of {}", .expected.join(", "))]
pub struct UnknownWord {
    pub found: Quoted,
    pub expected: &'static [&'static str],
}

/// Declares an enum with a word for each variant, and reads and prints it by that word.
#[macro_export]
macro_rules! words {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident = $word:literal,)+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $name {
            $($(#[$variant_attribute])* $variant,)+
        }

        impl $name {
            $visibility const ALL: &'static [Self] = &[$(Self::$variant),+];
            $visibility const WORDS: &'static [&'static str] = &[$($word),+];

            $visibility const fn word(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl ::std::str::FromStr for $name {
            type Err = $crate::UnknownWord;

            fn from_str(text: &str) -> ::std::result::Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|it| it.word().eq_ignore_ascii_case(text.trim()));
                found.copied().ok_or_else(|| $crate::UnknownWord {
                    found: $crate::text::Quoted::new(text),
                    expected: Self::WORDS,
                })
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.word())
            }
        }

        $crate::serde_as_text!($name);
    };
}
